// One run: its totals, its heap over time, its pauses and its ages.
/* exported runContents */

/** @param {Run} run @returns {Axis} */
const timeAxis = (run) => ({ title: "time", format: formatTime, max: run.stats.uptime_ms || undefined });

const MIB = 2 ** 20;

/** To fills during a pause, and becomes From at its end. @param {Run} run */
function occupancyCard(run) {
    const moments = run.pauses.flatMap(({ time_ms, duration_ms, used_before: before, used_after: after }) => [
        { x: time_ms - duration_ms, ...before, to: 0 },
        { x: time_ms, ...after, survivor: 0, to: after.survivor },
        { x: time_ms, ...after, to: 0 },
    ]);
    if (run.pauses[0].id === 0) {
        moments.unshift({ x: 0, eden: 0, survivor: 0, to: 0, old: 0 });
    }
    /** @param {string} name @param {string} colour @param {keyof Spaces | "to"} space */
    const layer = (name, colour, space) =>
        series(
            name,
            colour,
            moments.map((moment) => ({ x: moment.x, y: moment[space] / MIB })),
            { fill: space === "old" ? "origin" : "-1", borderWidth: 0 },
        );
    const layers = run.has_generations
        ? [
              layer("old", COLOURS.old, "old"),
              layer("To", COLOURS.to, "to"),
              layer("From", COLOURS.from, "survivor"),
              layer("Eden", COLOURS.eden, "eden"),
          ]
        : [layer("heap", COLOURS.old, "old")];
    // Chart.js stacks by x, and here one x has two heights.
    layers.forEach((set, i) =>
        set.data.forEach((point, j) => (point.y += i > 0 ? layers[i - 1].data[j].y : 0)),
    );
    return wideCard(
        card(
            "The heap over time",
            run.has_generations
                ? "New objects fill Eden. A young collection copies what is alive in Eden and From to To, and the two " +
                      "swap names. What is old enough, or does not fit, is promoted. Only a full collection frees old objects."
                : "The heap grows until a collection finds what is still alive. All else becomes free space.",
            plot(timeAxis(run), { title: "in use", format: (mib) => formatBytes(mib * MIB) }, layers),
        ),
    );
}

/** @param {Run} run */
function pausesCard(run) {
    const kinds = [...new Set(run.pauses.map((pause) => pause.kind))];
    const colours = [COLOURS.eden, COLOURS.old, COLOURS.large, COLOURS.from];
    return card(
        "Pauses",
        "Each dot is a stop of the whole program. Its length follows what is alive, not what has died.",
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
        ].map(([dx, up]) => ({ x: age + dx, y: (up * mean(age)) / MIB })),
    );
    const thresholds = tables.map((ages) => ages.threshold);
    const [least, most] = [Math.min(...thresholds), Math.max(...thresholds)];
    return (
        tables.length > 0 &&
        card(
            "Age table",
            "What the survivor space holds after an average young collection, by how many it has survived. Where the " +
                `bars stay level, copying again frees nothing. The tenuring threshold was ${least}` +
                `${most > least ? ` to ${most}` : ""}.`,
            plot(
                {
                    title: "age, in collections",
                    format: (age) => (Number.isInteger(age) ? String(age) : ""),
                    max: 16,
                },
                { title: "survivors", format: (mib) => formatBytes(mib * MIB) },
                [series("", COLOURS.from, bars, { fill: true, borderWidth: 0 })],
            ),
        )
    );
}

/** @param {Run} run */
function runContents(run) {
    const { stats } = run;
    const hasPauses = run.pauses.length > 0;
    const thinned =
        `The charts show ${formatCount(run.pauses.length)} of ${formatCount(run.pause_count)} pauses: ` +
        "the longest and the fullest of each stretch. The totals count them all.";
    return [
        element("p", "quiet", element("code", "", run.command)),
        ...run.warnings.map((warning) => element("p", "warning", warning)),
        figures([
            ["collector", run.collector || "–"],
            ["collections", formatCount(stats.collections)],
            ["full collections", formatCount(run.has_generations ? stats.full_collections : undefined)],
            ["collector time", formatTime(stats.collector_ms)],
            ["longest pause", formatTime(stats.pause_max_ms)],
            ["allocated", formatBytes(stats.allocated_bytes)],
            run.has_generations
                ? ["promoted", formatBytes(stats.promoted_bytes)]
                : ["marked", formatBytes(stats.marked_bytes)],
            ["peak heap", formatBytes(stats.peak_heap_bytes)],
        ]),
        ...(run.pauses.length < run.pause_count ? [element("p", "quiet", thinned)] : []),
        cards(
            hasPauses && occupancyCard(run),
            hasPauses && pausesCard(run),
            hasPauses && utilisationCard("Utilisation", [["", run.utilisation]]),
            agesCard(run),
            survivalCard(run.survival),
            sitesCard(run.sites),
            storyCard(run),
        ),
    ];
}
