// The result of `tenure compare`.
/* exported comparisonContents */

/**
 * @typedef {object} Criterion
 * @property {"metric" | "collector_ms_per_gib"} key
 * @property {string} title of its chart
 * @property {string} explanation
 * @property {Axis & {format: (value: Figure) => string}} axis whose title also heads its column
 */

/** What ranks the cells, unless that is wall time. @param {Comparison} comparison @returns {Criterion | undefined} */
function criterionOf({ judged_by: key, metric, cells }) {
    if (key === "collector_ms_per_gib") {
        return {
            key,
            title: "Collector time for each GiB allocated",
            explanation:
                "The runs may do different amounts of work, so wall time does not rank them. Lower is better.",
            axis: { title: "collector time per GiB", format: (ms) => withUnit(ms, "ms/GiB") },
        };
    }
    if (key === "metric" && metric) {
        const unit = cells.find((cell) => cell.metric)?.metric_unit ?? "";
        return {
            key,
            title: "The metric",
            explanation: describeMetric(metric),
            axis: {
                title: "metric",
                format: (value) => withUnit(value, unit),
                min: Math.min(0, ...cells.map((cell) => cell.metric?.mean ?? 0)),
            },
        };
    }
    return undefined;
}

/**
 * @param {Comparison} comparison @param {string} title @param {string} explanation
 * @param {"wall_ms" | "cpu_ms" | "collector_ms" | "stall_ms" | Criterion["key"]} key @param {Axis} axis
 */
function againstHeapCard(comparison, title, explanation, key, axis = { title: "time", format: formatTime }) {
    const datasets = comparison.modes.flatMap(({ name }, i) => {
        const colour = PALETTE[i % PALETTE.length];
        const times = comparison.cells.flatMap(({ mode, heap_bytes: x, [key]: time }) =>
            mode === name && time && isKnown(time.mean) ? { x, ...time } : [],
        );
        if (times.length === 0) {
            return [];
        }
        return [
            series(
                name,
                colour,
                times.map(({ x, mean }) => ({ x, y: mean })),
                { pointRadius: 3 },
            ),
            ...times.map(({ x, mean, low, high }) =>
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
    return (
        datasets.length > 0 &&
        card(
            title,
            explanation,
            plot(
                {
                    title: "heap",
                    format: formatBytes,
                    base: 2,
                    ticks: [...new Set(datasets.flatMap((set) => set.data.map((point) => point.x)))],
                },
                axis,
                datasets,
            ),
        )
    );
}

/** @param {Interval} interval */
const marginOf = ({ mean, high }) =>
    high === null || !mean ? "" : ` ± ${formatPercent(Math.abs(high / mean - 1))}`;

/** @param {Interval} interval */
const withMargin = (interval) => formatTime(interval.mean) + marginOf(interval);

/** @param {Interval | null | undefined} time @param {Cell} cell */
const withShareOfRun = (time, cell) => [
    formatTime(time?.mean),
    shareOf(time?.mean, cell.wall_ms.mean, "the run"),
];

/** @typedef {[string, (cell: Cell) => string[]]} Column a heading, and a cell's value with a remark on it */

/** @param {Criterion | undefined} criterion @returns {Column[]} */
function leadingColumns(criterion) {
    if (!criterion) {
        return [
            [
                "wall time",
                (cell) => [withMargin(cell.wall_ms), `${formatPercent(cell.wall_overhead)} overhead`],
            ],
        ];
    }
    // The margins go under the values, to make room for one more column.
    const { key, axis } = criterion;
    return [
        [axis.title, ({ [key]: value }) => (value ? [axis.format(value.mean), marginOf(value)] : [UNKNOWN])],
        ["wall time", (cell) => [formatTime(cell.wall_ms.mean), marginOf(cell.wall_ms)]],
    ];
}

/** @type {Column[]} */
const CELL_COLUMNS = [
    ["CPU time", (cell) => [withMargin(cell.cpu_ms), withShareOfRun(cell.cpu_ms, cell)[1]]],
    ["collector time", (cell) => withShareOfRun(cell.collector_ms, cell)],
    ["stalls, all threads", (cell) => withShareOfRun(cell.stall_ms, cell)],
    ["share of the run lost", (cell) => [formatPercent(cell.lost_share)]],
    ["collections", (cell) => [formatCount(cell.collections)]],
    ["median pause", (cell) => [formatTime(cell.pause_ms.p50)]],
    ["99th percentile pause", (cell) => [formatTime(cell.pause_ms.p99)]],
    ["longest pause", (cell) => [formatTime(cell.pause_ms.max)]],
    ["longest stall", (cell) => [formatTime(cell.stall_max_ms)]],
    ["peak memory", (cell) => [formatBytes(cell.peak_rss_bytes)]],
];

/** @param {Cell} cell */
const cellHeading = (cell) => element("b", "", `${formatBytes(cell.heap_bytes)}, ${cell.mode}`);

/** @param {Cell[]} cells @param {Cell[]} ran @param {Criterion | undefined} criterion */
function cellsCard(cells, ran, criterion) {
    const allColumns = [...leadingColumns(criterion), ...CELL_COLUMNS];
    const columns = allColumns.filter(([, read]) => ran.some((cell) => read(cell)[0] !== UNKNOWN));
    const absent = allColumns.filter((column) => !columns.includes(column)).map(([name]) => name);
    const rows = cells.map((cell) => [
        cellHeading(cell),
        ...(cell.outcome !== "ok"
            ? [cell.description ?? cell.outcome]
            : columns.map(([, read]) => {
                  const [value, remark = ""] = read(cell);
                  return annotated(value, remark);
              })),
    ]);
    return wideCard(
        card(
            "Every mode at every size",
            (criterion?.explanation ?? "Overhead is wall time over the cheapest run observed.") +
                " The share lost is the pauses and the stalls of the thread that stalled most. " +
                "A dash is a figure that the runs did not give.",
            table(["heap, mode", ...columns.map(([name]) => name)], rows),
            absent.length > 0 && note(`Not in this file: ${absent.join("; ")}.`),
        ),
    );
}

/** A run's wall time is the sum of these. @type {[RunPart, string, string][]} */
const RUN_PARTS = [
    ["program_ms", "the program", COLOURS.grey],
    ["pause_total_ms", "pauses", COLOURS.old],
    ["worst_thread_stall_ms", "stalls", COLOURS.to],
];

/** @param {Cell} cell @param {number} longestMs fills the bar */
function runPartsBar(cell, longestMs) {
    const bar = element("div");
    Object.assign(bar.style, { display: "flex", minWidth: "min(18em, 30vw)", height: "1em" });
    for (const [key, , background] of RUN_PARTS) {
        const width = `${(100 * (cell[key]?.mean ?? 0)) / longestMs}%`;
        Object.assign(bar.appendChild(element("div")).style, { width, background });
    }
    return bar;
}

/** @param {Cell[]} ran */
function runPartsCard(ran) {
    const known = ran.filter((cell) => cell.program_ms);
    const longestMs = Math.max(...known.map((cell) => cell.wall_ms.mean));
    const rows = known.map((cell) => [
        cellHeading(cell),
        runPartsBar(cell, longestMs),
        ...RUN_PARTS.map(([key]) => {
            const [time, share] = withShareOfRun(cell[key], cell);
            return annotated(time, share);
        }),
    ]);
    return (
        rows.length > 0 &&
        wideCard(
            card(
                "Where the wall time goes",
                "Stalls are those of the thread that stalled most. The program's time is the rest, " +
                    "with its barriers, its allocation and its cache misses.",
                legend(RUN_PARTS.map(([, name, colour]) => [colour, name])),
                table(["heap, mode", "run", ...RUN_PARTS.map(([, name]) => name)], rows),
            ),
        )
    );
}

/** @param {number} ms */
const formatChange = (ms) => `${ms < 0 ? "−" : "+"}${formatTime(Math.abs(ms))}`;

/** Only one whose interval leaves out zero is shown as an amount. @param {Interval} effect */
function effectCell({ mean, low, high }) {
    if (!isKnown(low) || !isKnown(high)) {
        return UNKNOWN;
    }
    const range = `${formatChange(low)} to ${formatChange(high)}`;
    return annotated(low > 0 || high < 0 ? formatChange(mean) : "not clear", range);
}

/** @param {Comparison} comparison */
function causesCard({ square, causes = [] }) {
    /** @type {["wall_ms" | RunPart, string, ...string[]][]} */
    const times = [["wall_ms", "wall time"], ...RUN_PARTS];
    const rows = causes
        .filter((size) => size.rounds > 1)
        .flatMap((size) =>
            times.map(([key, name]) => {
                const { difference, moving, generations, interaction } = size[key];
                return [
                    element(key === "wall_ms" ? "b" : "span", "", `${formatBytes(size.heap_bytes)}, ${name}`),
                    ...[difference, moving, generations, interaction].map(effectCell),
                ];
            }),
        );
    if (!square || rows.length === 0) {
        return false;
    }
    const { neither, moving, generations, both } = square;
    return wideCard(
        card(
            "Moving or generations?",
            `What each trait adds, with 95% intervals, among ${neither} (neither), ${moving} (moving), ` +
                `${generations} (generations) and ${both} (both). The two add up to the first column. ` +
                "The interaction is how much more moving costs with generations than without.",
            table(["heap, time", `${both} − ${neither}`, "moving", "generations", "interaction"], rows),
            note("The four differ in other ways too, which these figures include."),
        ),
    );
}

/** Each mode's curve in the largest heap. @param {Comparison} comparison @param {Cell[]} ran */
function modesUtilisationCard({ modes }, ran) {
    const largest = Math.max(0, ...ran.map((cell) => cell.heap_bytes));
    const countsStalls = ran.some((cell) => cell.stall_ms);
    /** @type {[string, Utilisation][]} */
    const curves = modes.map(({ name }) => {
        const cell = ran.find((each) => each.mode === name && each.heap_bytes === largest);
        return [
            cell && countsStalls && !cell.stall_ms ? `${name} (pauses only)` : name,
            cell?.utilisation ?? [],
        ];
    });
    return utilisationCard(`Utilisation in ${formatBytes(largest)}`, curves, countsStalls);
}

/** @param {Comparison} comparison */
function comparisonContents(comparison) {
    const ran = comparison.cells.filter((cell) => cell.outcome === "ok");
    const criterion = criterionOf(comparison);
    /** @type {[string, string, Parameters<typeof againstHeapCard>[3]][]} */
    const times = [
        ["Wall time", "Means, with 95% intervals. More room means fewer collections.", "wall_ms"],
        ["CPU time", "Of all threads: concurrent work shortens pauses, but is not free.", "cpu_ms"],
        ["Collector time", "Pauses, and the collector's work between them.", "collector_ms"],
        [
            "Stalls",
            "Outside pauses, the time that the program's threads worked or waited for the collector.",
            "stall_ms",
        ],
    ];
    return [
        ...opening(comparison),
        cards(
            criterion !== undefined &&
                againstHeapCard(
                    comparison,
                    criterion.title,
                    `${criterion.explanation} Means, with 95% intervals.`,
                    criterion.key,
                    criterion.axis,
                ),
            ...times
                .filter(([, , key]) => key !== "wall_ms" || !comparison.work_varies)
                .map((time) => againstHeapCard(comparison, ...time)),
            modesUtilisationCard(comparison, ran),
            causesCard(comparison),
            !comparison.work_varies && runPartsCard(ran),
            cellsCard(comparison.cells, ran, criterion),
        ),
    ];
}
