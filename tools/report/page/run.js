// One run: its heap over time, its pauses, its stalls and its ages.
/* exported runContents, sizedPauses */

/** @param {Run} run @returns {Axis} */
const timeAxis = (run) => ({
    title: run.has_times ? "time" : "time spent in pauses",
    format: formatTime,
    max: run.stats.uptime_ms || undefined,
});

/** Those of which the file tells how full the heap was. @param {Run} run @returns {SizedPause[]} */
const sizedPauses = (run) =>
    /** @type {SizedPause[]} */ (run.pauses.filter((pause) => pause.used_before && pause.used_after));

/** @param {Run} run */
function describeHeap({ collector, traits }) {
    if (traits.counts_references) {
        return (
            "Nothing moves. Each pause counts the references that have changed. Young objects that get a count become " +
            "old, and the others are freed, as are old ones whose count falls to 0. Only a full collection frees a cycle."
        );
    }
    if (traits.generational && !traits.has_survivors) {
        return (
            "Nothing moves. A young collection marks the young objects that are alive. The marks stay, and that makes " +
            "them old. Only a full collection frees old objects."
        );
    }
    if (traits.moves && !traits.generational) {
        return (
            "New objects fill one half of the heap. A collection copies what is alive to the other half, which is " +
            "idle until then and so is not drawn."
        );
    }
    if (!traits.generational) {
        return "The heap grows until a collection finds what is still alive. All else becomes free space.";
    }
    return (
        "New objects fill Eden. A young collection copies what is alive in Eden and From to To, and the two swap " +
        "names. What is old enough, or does not fit, is promoted. " +
        (collector === "G1"
            ? "In G1 each space is a set of regions, and marking lets mixed collections free old ones."
            : "Only a full collection frees old objects.")
    );
}

/** To fills during a pause, and becomes From at its end. @param {Run} run */
function occupancyCard(run) {
    const pauses = sizedPauses(run).length > 0 ? sizedPauses(run) : run.sized_cycles;
    if (pauses.length === 0) {
        return false;
    }
    const moments = pauses.flatMap(({ time_ms, duration_ms = 0, used_before: before, used_after: after }) => [
        { x: time_ms - duration_ms, ...before, to: 0 },
        { x: time_ms, ...after, survivor: 0, to: after.survivor },
        { x: time_ms, ...after, to: 0 },
    ]);
    if (pauses[0].id === 0) {
        moments.unshift({ x: 0, eden: 0, survivor: 0, to: 0, old: 0 });
    }
    /** @param {string} colour @param {keyof Spaces | "to"} space */
    const layer = (colour, space) =>
        series(
            "",
            colour,
            moments.map((moment) => ({ x: moment.x, y: moment[space] })),
            { fill: space === "old" ? "origin" : "-1", borderWidth: 0 },
        );
    const { generational, has_survivors } = run.traits;
    const layers = [
        layer(COLOURS.old, "old"),
        ...(has_survivors ? [layer(COLOURS.to, "to"), layer(COLOURS.from, "survivor")] : []),
        ...(generational ? [layer(COLOURS.eden, "eden")] : []),
    ];
    // Chart.js stacks by x, and here one x has two heights.
    layers.forEach((set, i) =>
        set.data.forEach((point, j) => (point.y += i > 0 ? layers[i - 1].data[j].y : 0)),
    );
    return wideCard(
        card(
            "The heap over time",
            describeHeap(run),
            plot(timeAxis(run), { title: "in use", format: formatBytes }, layers),
            generational && (has_survivors ? spacesLegend() : generationsLegend()),
        ),
    );
}

/** @param {Run} run */
function pausesCard(run) {
    const kinds = [...new Set(run.pauses.map((pause) => pause.kind))];
    const colours = [
        COLOURS.eden,
        COLOURS.old,
        COLOURS.large,
        COLOURS.from,
        COLOURS.pointerFree,
        COLOURS.grey,
        COLOURS.to,
    ];
    return card(
        "Pauses",
        "Each dot is a stop of the whole program." +
            (run.traits.moves ? " Its length follows what is alive, not what has died." : ""),
        plot(
            timeAxis(run),
            { title: "pause", format: formatTime },
            kinds.map((kind, i) =>
                series(
                    kind,
                    kind === "Full" ? COLOURS.alarm : colours[i % colours.length],
                    run.pauses
                        .filter((pause) => pause.kind === kind)
                        .map((p) => ({ x: p.time_ms, y: p.duration_ms })),
                    { showLine: false, pointRadius: run.pauses.length > 200 ? 1.5 : 3 },
                ),
            ),
        ),
    );
}

/** @param {Run} run */
function lossesCard(run) {
    const { losses } = run;
    if (!losses.some((slice) => slice.paused + slice.stalled > 0)) {
        return false;
    }
    const sliceMs = (run.stats.uptime_ms ?? 0) / losses.length;
    /** Stalls are stacked on pauses. @param {string} name @param {string} colour @param {"paused" | "stalled"} key */
    function layer(name, colour, key) {
        const steps = losses.flatMap((slice, i) =>
            [i, i + 1].map((edge) => ({
                x: edge * sliceMs,
                y: Math.min(1, slice.paused + (key === "stalled" ? slice.stalled : 0)),
                note: `at ${formatTime(i * sliceMs)}: ${formatPercent(slice[key])}`,
            })),
        );
        return series(name, colour, steps, { fill: "origin", borderWidth: 0 });
    }
    const hasPauses = run.pause_count > 0;
    return card(
        hasPauses ? "Stalls and pauses over time" : "Stalls over time",
        "In a stall one thread stands still, to work or wait for the collector, while others may run. This is " +
            `the share of each ${formatTime(sliceMs)} that was lost by the thread that lost most of it.`,
        plot(timeAxis(run), { title: "lost", format: formatPercent, max: 1 }, [
            ...(hasPauses ? [layer("pauses", COLOURS.old, "paused")] : []),
            layer("stalls", COLOURS.to, "stalled"),
        ]),
    );
}

/** @param {Run} run */
function freedCard(run) {
    /** @param {string} name @param {string} colour @param {"freed_by_counting_bytes" | "freed_by_tracing_bytes"} key */
    const dots = (name, colour, key) =>
        series(
            name,
            colour,
            run.pauses.flatMap((pause) => (pause[key] ? { x: pause.time_ms, y: pause[key] } : [])),
            { showLine: false, pointRadius: 3 },
        );
    return card(
        "What each pause freed",
        "Counting frees most garbage at the next pause. Cycles of old objects, and objects whose count has stuck, " +
            "wait for a full collection's trace.",
        plot(timeAxis(run), { title: "freed", format: formatBytes }, [
            dots("only by the trace", COLOURS.alarm, "freed_by_tracing_bytes"),
            dots("by counting", COLOURS.eden, "freed_by_counting_bytes"),
        ]),
    );
}

/** @param {Run} run */
function agesCard(run) {
    const tables = run.pauses.flatMap((pause) => pause.ages ?? []);
    const oldest = Math.max(
        1,
        ...tables.map((ages) => ages.bytes.reduce((last, bytes, age) => (bytes ? age : last), 0)),
    );
    /** @param {number} age */
    const mean = (age) => tables.reduce((sum, ages) => sum + ages.bytes[age], 0) / tables.length;
    const bars = Array.from({ length: oldest }, (_, i) => i + 1).flatMap((age) =>
        [
            [-0.4, 0],
            [-0.4, 1],
            [0.4, 1],
            [0.4, 0],
        ].map(([dx, up]) => ({ x: age + dx, y: up * mean(age) })),
    );
    const thresholds = tables.map((ages) => ages.threshold);
    const [least, most] = [Math.min(...thresholds), Math.max(...thresholds)];
    return (
        tables.length > 0 &&
        card(
            "Age table",
            "What the survivor space holds after an average young collection, by how many it has survived. Where the " +
                `bars stay level, copying again frees nothing. The tenuring threshold was ` +
                `${most > least ? `${least} to ` : ""}${plural(most, "collection")}.`,
            plot(
                {
                    title: "age, in collections",
                    format: (age) => (Number.isInteger(age) ? String(age) : ""),
                    max: 16,
                },
                { title: "survivors", format: formatBytes },
                [series("", COLOURS.from, bars, { fill: true, borderWidth: 0 })],
            ),
        )
    );
}

/** @param {Run} run @returns {Part[]} */
function runContents(run) {
    const hasPauses = run.pauses.length > 0;
    const thinned =
        `The charts show ${formatCount(run.pauses.length)} of ${formatCount(run.pause_count)} pauses: ` +
        "the longest and the fullest of each stretch. The totals count them all.";
    return [
        run.command !== "" && element("p", "quiet", commandLine(run.command)),
        outOfMemoryNotice(run),
        ...run.warnings.map((warning) => element("p", "warning", warning)),
        ...totalsOf(run),
        run.pauses.length < run.pause_count && note(thinned),
        cards(
            occupancyCard(run),
            hasPauses && pausesCard(run),
            lossesCard(run),
            Boolean(run.lost_ms) && utilisationCard("Utilisation", [["", run.utilisation]], run.has_stalls),
            run.traits.counts_references && hasPauses && freedCard(run),
            agesCard(run),
            survivalCard(run.survival),
            liveSitesCard(run.live, timeAxis(run)),
            sitesCard(run.sites, run.traits.has_survivors),
            storyCard(run),
        ),
    ];
}
