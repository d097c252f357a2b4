// The page's building blocks. Text reaches the document only as text nodes, never as markup.
/* exported COLOURS, PALETTE, total, formatBytes, formatTime, formatPercent, formatCount, card, wideCard,
   cards, figures, table, legend, stepper, picture, label */

const COLOURS = {
    eden: "#58a868",
    from: "#e5a52e",
    to: "#d9642b",
    old: "#3f7cc0",
    paleOld: "#cfe0f2",
    pointerFree: "#4fb3bf",
    large: "#8a63b8",
    alarm: "#c8372d",
    garbage: "#d5dae0",
    free: "#f3f5f7",
    line: "#b9c3ce",
    grey: "#97a1ad",
    ink: "#1d2733",
};
const PALETTE = [
    COLOURS.old,
    COLOURS.to,
    COLOURS.eden,
    COLOURS.large,
    COLOURS.from,
    COLOURS.pointerFree,
    COLOURS.alarm,
    COLOURS.grey,
];

/** @param {Spaces} spaces */
const total = (spaces) => spaces.eden + spaces.survivor + spaces.old;

/** @param {number | null | undefined} value @param {(value: number) => string} format */
const orDash = (value, format) => (typeof value === "number" && isFinite(value) ? format(value) : "–");

/** @param {number} value */
const threeDigits = (value) =>
    String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @param {number | null | undefined} bytes */
const formatBytes = (bytes) =>
    orDash(bytes, (value) => {
        const power = Math.min(4, Math.floor(Math.log2(Math.max(value, 1)) / 10));
        return `${threeDigits(value / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
    });

/** @param {number | null | undefined} ms */
const formatTime = (ms) =>
    orDash(ms, (value) => (value >= 1000 ? `${threeDigits(value / 1000)} s` : `${threeDigits(value)} ms`));

/** @param {number | null | undefined} share */
const formatPercent = (share) =>
    orDash(share, (value) => `${Number((100 * value).toFixed(Math.abs(value) < 0.1 ? 1 : 0))}%`);

/** @param {number | null | undefined} count */
const formatCount = (count) => orDash(count, (value) => Math.round(value).toLocaleString("en"));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string)} children
 */
function element(tag, className = "", ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

/** @param {string} title @param {string} explanation @param {...Node} contents */
const card = (title, explanation, ...contents) =>
    element("div", "card", element("h3", "", title), element("p", "quiet", explanation), ...contents);

/** @param {HTMLElement} narrow */
function wideCard(narrow) {
    narrow.classList.add("wide");
    return narrow;
}

/** @param {...(Node | false)} children false for one that has nothing to show */
const cards = (...children) => element("div", "cards", ...children.filter((child) => child !== false));

/** @param {[string, string][]} entries a name and a value each */
const figures = (entries) =>
    element(
        "div",
        "figures",
        ...entries
            .filter(([, value]) => value !== "–")
            .map(([name, value]) =>
                element("div", "figure", element("b", "", value), element("span", "quiet", name)),
            ),
    );

/** @param {string[]} headings @param {(Node | string)[][]} rows */
const table = (headings, rows) =>
    element(
        "table",
        "",
        element("tr", "", ...headings.map((heading) => element("th", "", heading))),
        ...rows.map((row) => element("tr", "", ...row.map((cell) => element("td", "", cell)))),
    );

/** @param {[string, string][]} entries a colour and its meaning each */
const legend = (entries) =>
    element(
        "div",
        "legend quiet",
        ...entries.map(([colour, meaning]) => {
            const swatch = element("i");
            swatch.style.background = colour;
            return element("span", "", swatch, meaning);
        }),
    );

/**
 * A slider with buttons. `show` is told whether the reader asked for the step.
 * @param {number} count @param {(step: number, byReader: boolean) => void} show
 */
function stepper(count, show) {
    const slider = Object.assign(element("input"), {
        type: "range",
        min: "0",
        max: String(count - 1),
        value: "0",
    });
    slider.ariaLabel = "Step";
    const position = element("output", "quiet");
    const [back, next, play] = ["Back", "Next", "Play"].map((name) => element("button", "", name));
    let timer = 0;

    /** @param {number} step */
    function go(step, byReader = true) {
        slider.valueAsNumber = step;
        position.value = `${slider.valueAsNumber + 1} of ${count}`;
        show(slider.valueAsNumber, byReader);
    }
    function togglePlay() {
        window.clearInterval(timer);
        timer = timer
            ? 0
            : window.setInterval(
                  () => (slider.valueAsNumber < count - 1 ? go(slider.valueAsNumber + 1) : togglePlay()),
                  count > 50 ? 150 : 1200,
              );
        play.textContent = timer ? "Stop" : "Play";
    }
    slider.oninput = () => go(slider.valueAsNumber);
    back.onclick = () => go(slider.valueAsNumber - 1);
    next.onclick = () => go(slider.valueAsNumber + 1);
    play.onclick = togglePlay;
    go(0, false);
    return { node: element("div", "stepper", back, next, play, slider, position), go };
}

/** A canvas that is drawn on in these units, however large it is shown. @param {number} width @param {number} height */
function picture(width, height) {
    const node = Object.assign(element("canvas", "picture"), { width: 2 * width, height: 2 * height });
    const pen = /** @type {CanvasRenderingContext2D} */ (node.getContext("2d"));
    pen.scale(2, 2);
    return { node, pen, clear: () => pen.clearRect(0, 0, width, height) };
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y */
function label(pen, text, x, y, colour = COLOURS.ink) {
    pen.font = '13px system-ui, "Liberation Sans", sans-serif';
    pen.fillStyle = colour;
    pen.fillText(text, x, y);
}
