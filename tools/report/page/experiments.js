// The results of `tenure tune` and `tenure compare`.
/* exported tuningContents, comparisonContents */

/** @param {Tuning | Comparison} result @param {...Node} more */
const opening = (result, ...more) => [
    element("p", "quiet", element("code", "", result.command.join(" "))),
    element("div", "verdict", ...result.verdict.map((sentence) => element("p", "", sentence)), ...more),
];

/** @param {Tuning} tuning */
function tuningMapCard(tuning) {
    const key = tuning.goal === "pause" ? "pause_ms" : "cost_ms";
    const best = Math.min(...tuning.map.map((setting) => setting.predicted[key]));
    /** @type {[number, string, string][]} */
    const bands = [
        [1.1, "within 10% of the best", "#1b7a4b"],
        [1.5, "1.5×", "#7cc08a"],
        [2, "2×", "#e9dc86"],
        [4, "4×", "#eea860"],
        [Infinity, "worse", "#cf5b4c"],
    ];
    /** @param {Setting} setting */
    const point = (setting) => ({
        x: setting.eden_bytes,
        y: setting.survivor_bytes,
        note: `${setting.flags || "defaults"}: ${formatTime((setting.measured ?? setting.predicted)?.[key])}`,
    });
    /** @param {string} name @param {Setting[]} settings @param {"circle" | "crossRot"} pointStyle */
    const marker = (name, settings, pointStyle, colour = COLOURS.ink) =>
        series(name, colour, settings.map(point), {
            showLine: false,
            pointStyle,
            pointRadius: 9,
            borderWidth: 2.5,
            backgroundColor: "transparent",
        });
    const map = plot(
        { title: "Eden", format: formatBytes, base: 2 },
        { title: "survivor space", format: formatBytes, base: 2 },
        [
            marker("pick", [tuning.trials[tuning.pick]], "circle"),
            marker("defaults", tuning.trials.slice(0, 1), "crossRot", COLOURS.old),
            ...bands.map(([, name, colour], i) =>
                series(
                    name,
                    colour,
                    tuning.map
                        .filter(
                            (setting) =>
                                bands.findIndex(
                                    ([limit]) => setting.predicted[key] <= limit * best || limit === Infinity,
                                ) === i,
                        )
                        .map(point),
                    { showLine: false, pointRadius: 5, borderWidth: 0 },
                ),
            ),
        ],
        (shown) => shown.note ?? "",
    );
    map.style.height = "340px";
    return (
        tuning.map.length > 0 &&
        card(
            "Eden against survivor size",
            `The predicted ${key === "pause_ms" ? "longest pause" : "collector time"} in a heap of ` +
                `${formatBytes(tuning.map[0].heap_bytes)}, each at its best tenuring threshold. Sizes that would ` +
                "run out of memory are left out.",
            map,
        )
    );
}

/** @param {Tuning} tuning */
function tuningContents(tuning) {
    /** @type {[string, keyof Counts, (value?: number) => string][]} */
    const columns = [
        ["young", "young_collections", formatCount],
        ["full", "full_collections", formatCount],
        ["copied to To", "survived_bytes", formatBytes],
        ["promoted", "promoted_bytes", formatBytes],
        ["longest pause", "pause_ms", formatTime],
        ["cost", "cost_ms", formatTime],
    ];
    const rows = tuning.trials.map((trial, i) => [
        element(i === tuning.pick ? "b" : "span", "", element("code", "", trial.flags || "defaults")),
        ...columns.map(([, key, format]) =>
            element(
                "span",
                "",
                format(trial.measured?.[key]),
                element("div", "quiet", format(trial.predicted?.[key])),
            ),
        ),
    ]);
    return [
        ...opening(tuning, element("p", "", element("b", "", element("code", "", tuning.flags)))),
        cards(
            tuningMapCard(tuning),
            survivalCard(tuning.survival),
            wideCard(
                card(
                    "Real runs",
                    "What each run measured, and under it what was predicted. Cost is the " +
                        "collector's work, priced at this program's own rates.",
                    table(["flags", ...columns.map(([name]) => name)], rows),
                ),
            ),
            sitesCard(tuning.sites),
        ),
    ];
}

/** @param {Comparison} comparison @param {string} title @param {string} explanation @param {"wall_ms" | "cpu_ms" | "collector_ms"} key */
function timeAgainstHeapCard(comparison, title, explanation, key) {
    const datasets = comparison.modes.flatMap(({ name }, i) => {
        const colour = PALETTE[i % PALETTE.length];
        const cells = comparison.cells.filter((cell) => cell.mode === name && cell.outcome === "ok");
        return [
            series(
                name,
                colour,
                cells.map((cell) => ({ x: cell.heap_bytes, y: cell[key].mean })),
                { pointRadius: 3 },
            ),
            ...cells.map(({ heap_bytes: x, [key]: { mean, low, high } }) =>
                series(
                    "",
                    `${colour}55`,
                    [
                        { x, y: low ?? mean },
                        { x, y: high ?? mean },
                    ],
                    { borderWidth: 7 },
                ),
            ),
        ];
    });
    return card(
        title,
        explanation,
        plot(
            {
                title: "heap",
                format: formatBytes,
                base: 2,
                ticks: [...new Set(comparison.cells.map((cell) => cell.heap_bytes))],
            },
            { title: "time", format: formatTime },
            datasets,
        ),
    );
}

/** @param {Comparison} comparison */
function comparisonContents(comparison) {
    /** @param {Interval} interval */
    const withMargin = ({ mean, high }) =>
        formatTime(mean) + (high === null ? "" : ` ± ${formatPercent(high / mean - 1)}`);
    const rows = comparison.cells.map((cell) => [
        `${formatBytes(cell.heap_bytes)}, ${cell.mode}`,
        ...(cell.outcome !== "ok"
            ? [cell.description ?? cell.outcome]
            : [
                  withMargin(cell.wall_ms),
                  withMargin(cell.cpu_ms),
                  formatTime(cell.collector_ms.mean),
                  formatCount(cell.collections),
                  ...["p50", "p99", "max"].map((key) => formatTime(cell.pause_ms[key])),
                  formatBytes(cell.peak_rss_bytes),
                  formatPercent(cell.wall_overhead),
              ]),
    ]);
    const ran = comparison.cells.filter((cell) => cell.outcome === "ok");
    const largest = Math.max(0, ...ran.map((cell) => cell.heap_bytes));
    /** @type {[string, Utilisation][]} */
    const curves = comparison.modes.map(({ name }) => [
        name,
        ran.find((cell) => cell.mode === name && cell.heap_bytes === largest)?.utilisation ?? [],
    ]);
    return [
        ...opening(comparison),
        cards(
            timeAgainstHeapCard(
                comparison,
                "Wall time",
                "Means, with 95% intervals. More room means fewer collections.",
                "wall_ms",
            ),
            timeAgainstHeapCard(
                comparison,
                "CPU time",
                "Of all threads: concurrent work shortens pauses, but is not free.",
                "cpu_ms",
            ),
            timeAgainstHeapCard(
                comparison,
                "Collector time",
                "Pauses, and the collector's work between them.",
                "collector_ms",
            ),
            utilisationCard(`Utilisation in ${formatBytes(largest)}`, curves),
            wideCard(
                card(
                    "Every mode at every size",
                    "Overhead is wall time over the cheapest run observed.",
                    table(
                        [
                            "heap, mode",
                            "wall",
                            "CPU",
                            "collector",
                            "collections",
                            "pause p50",
                            "p99",
                            "max",
                            "peak memory",
                            "overhead",
                        ],
                        rows,
                    ),
                ),
            ),
        ),
    ];
}
