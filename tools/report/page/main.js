// Builds the page from the JSON in #data: a section for each file, then the heap map.

/** A file that lacks something spoils only its own section. @param {string} title @param {() => Node[]} build */
function addSection(title, build) {
    const section = element("section", "", element("h2", "", title));
    section.id = `section-${document.querySelectorAll("section").length}`;
    document.querySelector("main")?.append(section);
    document
        .querySelector("header")
        ?.append(Object.assign(element("a", "", title), { href: `#${section.id}` }));
    try {
        section.append(...build());
    } catch (error) {
        section.append(
            element("p", "warning failure", `This file is damaged, and cannot be shown: ${error}`),
        );
    }
}

function buildPage() {
    /** @type {Item[]} */
    const items = JSON.parse(document.getElementById("data")?.textContent ?? "");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    Chart.defaults.color = "#5b6878";
    for (const item of items) {
        if (item.format === "run") {
            addSection(item.name, () => runContents(item));
        } else if (item.format === "tenure-tune") {
            addSection(`Tuning for ${item.goal}`, () => tuningContents(item));
        } else {
            addSection(`Comparison of ${item.program}`, () => comparisonContents(item));
        }
    }
    const runs = items.filter((item) => item.format === "run").filter((run) => run.pauses.length > 0);
    if (runs.length > 0) {
        addSection("Heap map", () => heapMapContents(runs));
    }
}

buildPage();
