// Runs at the end of the page that page.test makes, works its controls, and tells its frame the outcome.

function checkCharts() {
    const expected = [
        ["gen.jsonl", "The heap over time", COLOURS.eden],
        ["gen.jsonl", "Survival", COLOURS.eden],
        ["span.jsonl", "The heap over time", COLOURS.old],
        ["hotspot.log", "The heap over time", COLOURS.from],
        ["hotspot.log", "Age table", COLOURS.from],
        ["hotspot.log", "Pauses", COLOURS.eden],
        ["long.log", "Utilisation", COLOURS.old],
        ["zgc.log", "The heap over time", COLOURS.old],
        ["zgc.log", "Stalls over time", COLOURS.to],
        ["stalled.jsonl", "Stalls and pauses", COLOURS.to],
        ["stalled.jsonl", "Stalls and pauses", COLOURS.old],
        ["Comparison of LiveSet", "Stalls", PALETTE[1]],
        ["Comparison of Earlier", "Utilisation", PALETTE[1]],
        ["Tuning for gc-time", "Eden against survivor size", "#1b7a4b"],
        ["Tuning for gc-time", "Survival", COLOURS.eden],
        ["Comparison of LiveSet", "Wall time", PALETTE[1]],
    ];
    for (const [section, title, colour] of expected) {
        check(countPixels(findCard(section, title), colour) > 60, `${title} is drawn for ${section}`);
    }
    check(
        findCard("Comparison of LiveSet", "Every mode").textContent?.includes("runs out of memory"),
        "failures show",
    );
    const moving = findCard("Comparison of LiveSet", "Moving or").querySelectorAll("[data-heading='moving']");
    check(
        moving.length === 4 &&
            [...moving].every((cell) => /[−+][\d.e-]+ m?s to /.test(cell.textContent ?? "")),
        "an effect has an interval for the run and for each of its parts",
    );
    check(
        findCard("Comparison of LiveSet", "Where the wall").querySelectorAll("tbody tr").length === 5,
        "each mode that ran is split into parts",
    );
}

/** @param {Element} card @param {string} heading */
const columnOf = (card, heading) =>
    [...card.querySelectorAll(`[data-heading='${heading}']`)].map((cell) => cell.textContent ?? "");

function checkCriteria() {
    /** @type {[string, string, string, RegExp][]} */
    const expected = [
        ["Earlier", "Wall time", "wall time", /overhead$/],
        ["LiveSet", "Wall time", "wall time", /overhead$/],
        ["FixedTime", "Collector time for each GiB", "collector time per GiB", /^[\d.]+ ms\/GiB$/],
        ["Ring", "The metric", "metric", /^\d+ ± 0%$/],
        ["Service", "The metric", "metric", /^(0 ms|-2 ms ± 50%)$/],
    ];
    for (const [program, title, heading, value] of expected) {
        const name = `Comparison of ${program}`;
        const [chart, cells] = [findCard(name, title), findCard(name, "Every mode")];
        check(findSection(name).querySelector(".card") === chart, `${name} leads with ${title}`);
        check(cells.querySelectorAll("th")[1].textContent === heading, `${name} has ${heading} first`);
        check(
            columnOf(cells, heading).every((text) => value.test(text)),
            `${name} has ${value}, not ${columnOf(cells, heading)}`,
        );
        check(
            /overhead/i.test(cells.textContent ?? "") === (title === "Wall time"),
            `${name} has overhead only if wall time judges`,
        );
        check(
            /Wall time/.test(findSection(name).querySelector(".cards")?.textContent ?? "") !==
                ["FixedTime", "Service"].includes(program),
            `${name} charts wall time only if the work is the same`,
        );
    }
    const drawn = Chart.getChart(
        findCard("Comparison of Service", "The metric").getElementsByTagName("canvas")[0],
    );
    const means = drawn?.data.datasets
        .filter((set) => set.label)
        .map((set) => /** @type {Point} */ (set.data[0]).y);
    check(means?.join() === "0,-2" && drawn?.scales.y.min === -2, `the metric is drawn, not ${means}`);
    check(
        /onerror=alert\(1\)> matched; higher is better/.test(
            findCard("Comparison of Ring", "The metric").textContent ?? "",
        ),
        "a metric's pattern shows",
    );
}

function checkTrials() {
    const stored = findCard("Tuning for pause", "Predictions");
    check(/Nothing was run/.test(stored.textContent ?? ""), "a stored recording is named");
    check(/^[\d,]+$/.test(columnOf(stored, "young collections")[0]), "its predictions show");
    const metrics = (/** @type {string} */ goal) =>
        columnOf(findCard(`Tuning for ${goal}`, "Real runs"), "metric");
    check(metrics("a metric")[0] === "2.5 ms" + "2 runs", "a trial has the mean of its metric");
    check(metrics("gc-time").length === 0, "only if there is one");
    const fulls = columnOf(findCard("Tuning for a metric", "Real runs"), "full collections");
    check(fulls[0].startsWith("0.25"), "a share of a full collection is not rounded away");
}

function checkCopyingStory() {
    const copying = findCard("gen.jsonl", "Collection 8");
    const atFirst = countPixels(copying, COLOURS.eden);
    check(/promoted to old/.test(stepTo(copying, 1)), "some objects are promoted");
    check(countPixels(copying, COLOURS.eden) < atFirst / 2, "Eden empties");
    check(countPixels(copying, COLOURS.to) > 20000, "To fills");
    check(
        /moved to old/.test(stepTo(findCard("full.jsonl", "Collection 0"), 1)),
        "a full collection moves to old",
    );
    check(/Eden: .*From: .*To: /.test(copying.textContent ?? ""), "the spaces have a legend");
}

function checkMarkingStory() {
    const marking = findCard("span.jsonl", "Collection 0, replayed");
    const { snapshot, snapshot_cycle: cycle } = itemNamed("span.jsonl");
    check(snapshot && cycle, "the cycle was recorded");
    const visits = cycle.single_visits + cycle.sparse_visits + cycle.dense_visits;
    check(
        marking.textContent?.includes(`It made ${visits || "no"} span visit`),
        "the run's own count is given",
    );

    const captions = allCaptions(marking);
    const blackened = [
        ...captions
            .slice(0, -1)
            .join()
            .matchAll(/turned ([\d,]+) objects? black|([\d,]+) white objects? with nothing/g),
    ]
        .map((match) => Number((match[1] ?? match[2]).replace(",", "")))
        .reduce((sum, count) => sum + count);
    check(blackened === snapshot.objects.length, "the captions turn each object black once");
    check(countPixels(marking, MARK_COLOURS.grey) === 0, "nothing ends grey");

    const brief = findCard("earlier.jsonl", "Collection 0");
    check(countPixels(brief, COLOURS.alarm) === 0, "no hit flag is set at first");
    press(brief, "Next");
    check(
        countPixels(brief, COLOURS.alarm) > 0 && countPixels(brief, COLOURS.from) > 0,
        "the roots queue spans",
    );
    check(
        allCaptions(brief).filter((text) => text.includes("leaves the queue")).length === 3,
        "a replay makes the run's visits",
    );
}

function checkOwnObjects() {
    for (const [name, lastState] of [
        ["few.jsonl", "; black"],
        ["full.jsonl", "; moved from Eden to old"],
    ]) {
        const story = findCard(name, "Collection 0");
        const links = () =>
            [...story.querySelectorAll("li")]
                .map((item) => item.textContent ?? "")
                .filter((text) => text.includes("Link"));
        press(story, "Only the program's own");
        check(links().length === 2 && !links()[0].includes(lastState), `${name} lists the program's objects`);
        check(/ [56] objects/.test(stepTo(story, 1)), `${name} tells only of them`);
        check(
            links().every((text) => text.includes(lastState)),
            `${name} follows them to the end`,
        );
        press(story, "Only the program's own");
        check(/ [\d,]{5} objects/.test(stepTo(story, 1)), `${name} can show all again`);
    }
}

function checkTotals() {
    const expected = [
        ["stalled.jsonl", "paused", "100 ms, 10% of the run, 1 pause"],
        ["stalled.jsonl", "stalled, worst thread", "300 ms, 30% of the run"],
        ["stalled.jsonl", "stalled, all threads", "500 ms, 50% of the run, 4 stalls"],
        ["stalled.jsonl", "lost to the collector", "400 ms, 40% of the run"],
        ["zgc.log", "stalled, worst thread", "40 ms, 10% of the run"],
    ];
    for (const [section, name, text] of expected) {
        check(figureText(section, name)?.startsWith(text), `${section} has ${name}: ${text}`);
    }
    const { losses } = itemNamed("stalled.jsonl");
    const shares = [30, 60, 120, 160].map((i) =>
        [losses[i].paused, losses[i].stalled].map(formatPercent).join("+"),
    );
    check(shares.join() === "100%+0%,0%+0%,0%+100%,0%+75%", `the timeline is right, not ${shares}`);
    check(
        /recording stopped the program for another/.test(findSection("gen.jsonl").innerText),
        "recording is named",
    );
    check(!/recording/.test(findSection("failed.jsonl").innerText), "only where there was some");

    const advice = itemNamed("failed.jsonl").out_of_memory?.advice;
    check(
        advice && findSection("failed.jsonl").querySelector(".alarm")?.textContent?.includes(advice),
        "advice shows",
    );
    check(document.querySelectorAll(".alarm").length === 1, "only one run raises an alarm");
}

function checkUnknownFigures() {
    const absent = [
        ["zgc.log", "paused"],
        ["zgc.log", "allocated"],
        ["earlier.jsonl", "stalled, all threads"],
        ["earlier.jsonl", "lost to the collector"],
        ["Comparison of Earlier", "share of the run lost"],
    ];
    for (const [section, name] of absent) {
        check(figureText(section, name) === undefined, `${section} leaves out ${name}`);
        check(
            new RegExp(`Not in this file:.* ${name}`).test(findSection(section).innerText),
            `${section} names ${name}`,
        );
    }
    check(
        /Only pauses/.test(findCard("Comparison of Earlier", "Utilisation").textContent ?? ""),
        "a curve says what it counts",
    );
    check(
        findSection("Comparison of LiveSet").querySelector("[data-heading='longest stall']"),
        "a comparison has stalls",
    );
    check(
        !/undefined|NaN|\bnull\b/.test(document.querySelector("main")?.innerText ?? "NaN"),
        "no gap shows as a word",
    );
}

async function checkCopyButton() {
    let copied = "";
    navigator.clipboard.writeText = async (text) => void (copied = text);
    const section = findSection("Tuning for gc-time");
    const button = press(section, "Copy");
    await wait(10);
    check(section.innerText.includes("Recommended flags"), "the flags are labelled");
    check(
        copied === itemNamed("tenure-tune").flags && button.textContent === "Copied",
        "the flags are copied",
    );
}

async function checkHeapMap() {
    const [left, right] = findSection("Heap map").querySelectorAll(".card");
    const followed = () => right.querySelector(".caption")?.textContent ?? "";
    const first = followed();
    check(/^Collection 0, Sweep Termination.* of recording/.test(first), "a cycle's first pause is shown");
    check(/^Collection \d+, Young/.test(stepTo(left, 1)), "the map steps");
    check(/Eden .*From .*To .*old /.test(left.textContent ?? ""), "the spaces are named");
    check(followed() !== first, "the other run follows");
    check(countPixels(right, COLOURS.pointerFree) > 0, "spans are drawn");

    stepTo(left, 0);
    const play = press(left, "Play");
    await wait(3000);
    check(left.querySelector("input")?.value === "2", "Play steps");
    const choice = left.querySelector("select");
    check(choice, "the run can be chosen");
    choice.selectedIndex = 2;
    choice.dispatchEvent(new Event("change"));
    const atChange = followed();
    await wait(60000);
    check(followed() === atChange && play.textContent === "Play", "Play stops when its run is changed");
}

function checkNothingOverflows() {
    const wide = [document.documentElement, ...document.querySelectorAll(".card")].find(
        (each) => each.scrollWidth > each.clientWidth,
    );
    check(wide === undefined, `"${wide?.textContent?.slice(0, 30)}" fits in ${window.innerWidth} px`);
}

function checkNarrowControls() {
    for (const control of document.querySelectorAll("button, select, .stepper input, .toggle")) {
        const { width, height } = control.getBoundingClientRect();
        check(
            height >= 44 && width >= (control.matches("input") ? 300 : 44),
            `a ${control.tagName} suits a finger`,
        );
    }
    for (const canvas of document.querySelectorAll("canvas.picture")) {
        const scale = Number(canvas.getAttribute("width")) / canvas.clientWidth;
        check(Math.abs(scale - 2) < 0.2, "pictures are drawn to fit, so labels keep their size");
    }
    const cell = findCard("gen.jsonl", "Allocation sites").querySelectorAll("td")[1];
    check(getComputedStyle(cell, "::before").content === '"allocated"', "a cell carries its heading");
}

function checkLeak() {
    const leak = findCard("leak.jsonl", "Live bytes by site");
    const named = [...leak.querySelectorAll(".growth b")].map((site) => site.textContent);
    check(named.length === 1 && /^int\[\] from Listeners/.test(named[0] ?? ""), "only the leak is named");
    check(
        leak.querySelector("li")?.textContent?.startsWith("static </" + "script>"),
        "its path starts at the root",
    );
    const lines = Chart.getChart(leak.getElementsByTagName("canvas")[0])?.data.datasets ?? [];
    check(lines.length > 2 && lines[0].data.length > 20, "sites are drawn over time");
}

function checkDarkMode() {
    check(getComputedStyle(document.body).backgroundColor === "rgb(17, 22, 28)", "the page is dark");
    const story = findCard("gen.jsonl", "Collection 8");
    check(
        countPixels(story, DARK_COLOURS.garbage) > 0 && countPixels(story, LIGHT_COLOURS.garbage) === 0,
        "so are pictures",
    );
    check(
        Object.values(Chart.instances).every((chart) => chart.options.color === DARK_COLOURS.quiet),
        "and charts",
    );
}

async function checkAll() {
    const failure = document.querySelector(".failure");
    check(failure === null, `no ${failure?.textContent}`);
    checkCharts();
    checkCriteria();
    checkTrials();
    checkCopyingStory();
    checkMarkingStory();
    checkOwnObjects();
    checkCollectors();
    checkTotals();
    checkLeak();
    checkUnknownFigures();
    checkNothingOverflows();
    await checkCopyButton();
    await checkHeapMap();
    check(document.querySelector("img") === null, "markup stays text");
    check(
        findCard("gen.jsonl", "Allocation sites").textContent?.includes("</" + "script>"),
        "class names show",
    );

    window.parent.postMessage({ style: { width: "390px", colorScheme: "dark" } }, "*");
    await waitUntil(
        () => window.innerWidth === 390 && COLOURS.ink === DARK_COLOURS.ink,
        "the page follows its frame",
    );
    checkDarkMode();
    checkNothingOverflows();
    checkNarrowControls();

    check(performance.getEntriesByType("resource").length === 0, "nothing is fetched");
    const errors = Reflect.get(window, "errors");
    check(errors.length === 0, `no ${errors}`);
    return "passed";
}

window.addEventListener("load", async () => {
    await wait(500);
    window.parent.postMessage({ outcome: await checkAll().catch(String) }, "*");
});
