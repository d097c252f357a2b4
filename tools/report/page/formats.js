// Numbers as text, each with its unit. One that is not known becomes UNKNOWN, never 0.
/* exported UNKNOWN, isKnown, total, formatNumber, formatBytes, formatTime, formatPercent, formatCount, formatExpectedCount, withUnit, plural, shareOf, listOf */

const UNKNOWN = "–";

/** @typedef {number | null | undefined} Figure */

/** @param {Spaces} spaces */
const total = (spaces) => (spaces.eden ?? 0) + (spaces.survivor ?? 0) + (spaces.old ?? 0);

/** @param {Figure} value @returns {value is number} */
const isKnown = (value) => typeof value === "number" && isFinite(value);

/** @param {Figure} value @param {(value: number) => string} format */
const ifKnown = (value, format) => (isKnown(value) ? format(value) : UNKNOWN);

/** @param {number} value */
const threeDigits = (value) =>
    String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @param {Figure} value */
const formatNumber = (value) => ifKnown(value, threeDigits);

/** @param {Figure} bytes */
const formatBytes = (bytes) =>
    ifKnown(bytes, (value) => {
        const power = Math.min(4, Math.floor(Math.log2(Math.max(value, 1)) / 10));
        return `${threeDigits(value / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
    });

/** @param {Figure} ms */
const formatTime = (ms) =>
    ifKnown(ms, (value) => (value >= 1000 ? `${threeDigits(value / 1000)} s` : `${threeDigits(value)} ms`));

/** Rounding never turns a part into none or all. @param {Figure} share */
const formatPercent = (share) =>
    ifKnown(share, (value) => {
        if (value > 1e-9 && value < 0.0005) {
            return "<0.1%";
        }
        if (value > 0.9995 && value < 1 - 1e-9) {
            return ">99.9%";
        }
        const isNearEnd = Math.abs(value) < 0.1 || (value > 0.99 && value < 1);
        return `${Number((100 * value).toFixed(isNearEnd ? 1 : 0))}%`;
    });

/** @param {Figure} count */
const formatCount = (count) => ifKnown(count, (value) => Math.round(value).toLocaleString("en"));

/** One that may be a fraction. @param {Figure} count */
const formatExpectedCount = (count) =>
    isKnown(count) && count < 100 ? threeDigits(count) : formatCount(count);

/** @param {Figure} value @param {string} unit */
const withUnit = (value, unit) => (isKnown(value) ? `${formatNumber(value)} ${unit}`.trim() : UNKNOWN);

/** @param {Figure} count @param {string} noun */
const plural = (count, noun) =>
    ifKnown(count, (value) => `${formatCount(value)} ${noun}${Math.round(value) === 1 ? "" : "s"}`);

/** "12% of the run", or "" if either is unknown. @param {Figure} part @param {Figure} whole @param {string} name */
const shareOf = (part, whole, name) =>
    isKnown(part) && whole ? `${formatPercent(part / whole)} of ${name}` : "";

/** @param {string[]} words */
const listOf = (words) => new Intl.ListFormat("en-GB").format(words);
