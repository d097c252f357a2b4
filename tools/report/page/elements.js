// The page's building blocks. Text reaches the document only as text nodes, never as markup.
/* exported note, commandLine, opening, describeMetric, card, wideCard, cards, figures, table, annotated, swatch, legend, spacesLegend, generationsLegend */

/** @typedef {Node | false} Part false for one that has nothing to show */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Part | string)} children
 */
function element(tag, className = "", ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children.filter((child) => child !== false));
    return made;
}

/** @param {string} text */
const note = (text) => element("p", "quiet", text);

/** Lines break between its words, not after an option's dash. @param {string} text */
const commandLine = (text) =>
    element(
        "code",
        "",
        ...text.split(/( )/).map((word) => (word === " " ? word : element("span", "word", word))),
    );

/** @param {Tuning | Comparison} result */
const opening = (result) => [
    element("p", "quiet", commandLine(result.command.join(" "))),
    element("div", "verdict", ...result.verdict.map((sentence) => element("p", "", sentence))),
];

/** @param {Metric} metric */
const describeMetric = ({ pattern, better }) => `The metric is what ${pattern} matched; ${better} is better.`;

/** @param {string} title @param {string} explanation @param {...Part} contents */
const card = (title, explanation, ...contents) =>
    element("div", "card", element("h3", "", title), note(explanation), ...contents);

/** @param {HTMLElement} narrow */
function wideCard(narrow) {
    narrow.classList.add("wide");
    return narrow;
}

/** @param {...Part} children */
const cards = (...children) => element("div", "cards", ...children);

/** @typedef {[string, string, ...string[]] | false} Total a name, a value and remarks; false if it does not apply */

/** Those that are unknown are left out, and named below. @param {Total[]} totals @returns {Part[]} */
function figures(totals) {
    const all = totals.filter((each) => each !== false);
    const unknown = all.filter(([, value]) => value === UNKNOWN).map(([name]) => name);
    const boxes = all
        .filter(([, value]) => value !== UNKNOWN)
        .map(([name, value, ...remarks]) =>
            element(
                "div",
                "figure",
                element("span", "", name),
                element("b", "", value),
                ...remarks.map((remark) => element("div", "quiet", remark)),
            ),
        );
    return [
        element("div", "figures", ...boxes),
        unknown.length > 0 && note(`Not in this file: ${unknown.join("; ")}.`),
    ];
}

/**
 * On a narrow screen each row becomes a block, so each cell carries its heading. A short row's last cell takes
 * the columns that are left.
 * @param {string[]} headings @param {(Node | string)[][]} rows
 */
function table(headings, rows) {
    /** @param {Node | string} contents @param {number} column @param {unknown[]} row */
    function cell(contents, column, row) {
        const made = element("td", "", contents);
        if (column === row.length - 1 && row.length < headings.length) {
            made.colSpan = headings.length - column;
        } else if (column > 0) {
            made.dataset.heading = headings[column];
        }
        return made;
    }
    return element(
        "table",
        "",
        element("thead", "", element("tr", "", ...headings.map((heading) => element("th", "", heading)))),
        element("tbody", "", ...rows.map((row) => element("tr", "", ...row.map(cell)))),
    );
}

/** @param {string} value @param {string} remark goes under it */
const annotated = (value, remark) => element("div", "", value, element("div", "quiet", remark));

/** @param {string} colour */
function swatch(colour) {
    const made = element("i", "swatch");
    made.style.background = colour;
    return made;
}

/** @typedef {[string, string]} Meaning a colour, and what it stands for */

/** @param {Meaning[]} entries */
const legend = (entries) =>
    element(
        "div",
        "legend quiet",
        ...entries.map(([colour, meaning]) => element("span", "", swatch(colour), meaning)),
    );

const spacesLegend = () =>
    legend([
        [COLOURS.eden, "Eden: new objects"],
        [COLOURS.from, "From: survivors of earlier collections"],
        [COLOURS.to, "To: where a collection copies survivors"],
        [COLOURS.old, "old: promoted objects"],
    ]);

/** For young and old objects that share their spans. */
const generationsLegend = () =>
    legend([
        [COLOURS.eden, "young: made since the last collection"],
        [COLOURS.old, "old: has survived one"],
    ]);
