// Chart.js as this page uses it, and the cards that runs and experiments have in common.
/* exported plot, series, utilisationCard, survivalCard, sitesCard */

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {(value: number) => string} format
 * @property {number} [base] of a logarithmic axis
 * @property {number[]} [ticks] for it, other than the powers
 * @property {number} [min] of a linear one, other than 0
 * @property {number} [max]
 * @typedef {import("chart.js").ChartDataset<"scatter", Point[]>} Series
 */

/** Ticks at powers of the base, at most about eight; or at 1, 2 and 5 if there are few. @param {import("chart.js").Scale} scale @param {number} base */
function powerTicks(scale, base) {
    const [first, last] = [scale.min, scale.max].map((value) => Math.log(value) / Math.log(base));
    if (base === 10 && last - first < 2.5) {
        const values = [0, 1, 2, 3].flatMap((i) =>
            [1, 2, 5].map((digit) => digit * 10 ** (Math.floor(first) + i)),
        );
        scale.ticks = values
            .filter((value) => value >= scale.min && value <= scale.max)
            .map((value) => ({ value }));
        return;
    }
    scale.ticks = [];
    for (
        let power = Math.ceil(first - 1e-9);
        power <= last + 1e-9;
        power += Math.ceil((last - first) / 8) || 1
    ) {
        scale.ticks.push({ value: base ** power });
    }
}

/** @param {Axis} axis @param {number[]} values */
function scaleOptions({ title, format, base, min = 0, max, ticks }, values) {
    const shared = {
        title: { display: true, text: title },
        ticks: {
            callback: (/** @type {number | string} */ value) => format(Number(value)),
            maxRotation: 0,
            autoSkipPadding: 12,
            includeBounds: false,
        },
        grid: { color: COLOURS.grid, borderColor: COLOURS.line },
    };
    if (base === undefined) {
        // Steps that are powers of two give round numbers of KiB and MiB.
        const largest = values.reduce((a, b) => Math.max(a, b), 8);
        const stepSize = format === formatBytes ? 2 ** Math.ceil(Math.log2(largest / 6)) : undefined;
        return {
            ...shared,
            ticks: { ...shared.ticks, stepSize },
            type: /** @type {const} */ ("linear"),
            min,
            max,
        };
    }
    const positive = values.filter((value) => value > 0);
    return {
        ...shared,
        type: /** @type {const} */ ("logarithmic"),
        min: positive.reduce((a, b) => Math.min(a, b), Infinity) / 1.3,
        max: positive.reduce((a, b) => Math.max(a, b), 0) * 1.3,
        afterBuildTicks: (/** @type {import("chart.js").Scale} */ scale) =>
            ticks ? (scale.ticks = ticks.map((value) => ({ value }))) : powerTicks(scale, base),
    };
}

/** @param {string} name @param {string} colour @param {Point[]} data @param {Partial<Series>} style @returns {Series} */
const series = (name, colour, data, style = {}) => ({
    label: name,
    data,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 2,
    showLine: true,
    pointRadius: 0,
    ...style,
});

/**
 * A series without a name stays out of the legend. A point's `note` replaces its coordinates in the tooltip.
 * @param {Axis} x @param {Axis} y @param {Series[]} datasets
 */
function plot(x, y, datasets) {
    /** @param {Point & {note?: string}} point */
    const describe = (point) => point.note ?? `${x.format(point.x)}: ${y.format(point.y)}`;
    const canvas = element("canvas");
    const frame = element("div", "plot", canvas);
    const points = datasets.flatMap((set) => set.data);
    new Chart(canvas, {
        type: "scatter",
        data: { datasets },
        options: {
            animation: false,
            maintainAspectRatio: false,
            interaction: { mode: "nearest", intersect: false },
            scales: {
                x: scaleOptions(
                    x,
                    points.map((p) => p.x),
                ),
                y: scaleOptions(
                    y,
                    points.map((p) => p.y),
                ),
            },
            plugins: {
                legend: {
                    display: datasets.some((set) => set.label !== ""),
                    align: "end",
                    labels: {
                        usePointStyle: true,
                        boxWidth: 8,
                        boxHeight: 8,
                        filter: (item) => item.text !== "",
                    },
                },
                tooltip: {
                    callbacks: {
                        label: (item) => `${item.dataset.label} ${describe(/** @type {Point} */ (item.raw))}`,
                    },
                },
            },
        },
    });
    return frame;
}

/** @param {string} title @param {[string, Utilisation][]} curves @param {boolean} countsStalls */
const utilisationCard = (title, curves, countsStalls) =>
    curves.some(([, curve]) => curve.length > 0) &&
    card(
        title,
        "The least share of time left to any one thread, in any window of this length. " +
            (countsStalls
                ? "A thread loses every pause and its own stalls."
                : "Only pauses are counted: this file does not tell of stalls."),
        plot(
            { title: "window", format: formatTime, base: 10 },
            { title: "utilisation", format: formatPercent, max: 1 },
            curves.map(([name, curve], i) =>
                series(
                    name,
                    PALETTE[i % PALETTE.length],
                    curve.map((point) => ({ x: point.window_ms, y: point.minimum })),
                ),
            ),
        ),
    );

/** @param {Survival} survival */
const survivalCard = (survival) =>
    survival.length > 0 &&
    card(
        "Survival",
        "How much is still alive after the program has allocated so much more. " +
            "An Eden larger than the point where the curve falls lets those objects die without being copied.",
        plot(
            { title: "age, in bytes allocated", format: formatBytes, base: 2 },
            { title: "alive", format: formatPercent },
            [
                series(
                    "",
                    COLOURS.eden,
                    survival.map((point) => ({ x: point.age_bytes, y: point.share })),
                    {
                        fill: true,
                        backgroundColor: `${COLOURS.eden}33`,
                        pointRadius: survival.length < 20 ? 3 : 0,
                    },
                ),
            ],
        ),
    );

/** @param {Site[]} sites */
function sitesCard(sites, hasSurvivorSpaces = true) {
    const headings = {
        allocated_bytes: "allocated",
        survived_bytes: hasSurvivorSpaces ? "copied to To" : "copied",
        promoted_bytes: "promoted",
        marked_bytes: "marked",
    };
    const keys = /** @type {(keyof typeof headings)[]} */ (Object.keys(headings)).filter((key) =>
        sites.some((site) => site[key] > 0),
    );
    const largest = keys.map((key) => Math.max(1, ...sites.map((site) => site[key])));
    const rows = sites.map((site) => [
        element(
            "details",
            "",
            element("summary", "", element("b", "", site.place), ` ${site.type}`),
            ...site.frames.map((frame) => element("code", "", frame)),
        ),
        ...keys.map((key, i) => {
            const bar = element("div", "share");
            bar.style.width = `${Math.round((80 * site[key]) / largest[i])}px`;
            const share = site[key] > 0 ? shareOf(site.shares?.[key], 1, "all") : "";
            return element("div", "", annotated(formatBytes(site[key]), share), bar);
        }),
    ]);
    return (
        sites.length > 0 &&
        wideCard(
            card(
                "Allocation sites",
                "Garbage costs the collector next to nothing. The sites that matter are those whose objects it must " +
                    "copy, promote or mark.",
                table(["site", ...keys.map((key) => headings[key])], rows),
            ),
        )
    );
}
