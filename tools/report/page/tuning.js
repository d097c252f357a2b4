// The result of `tenure tune`.
/* exported tuningContents */

/** @param {Tuning} tuning */
function tuningMapCard(tuning) {
    const key = tuning.goal === "pause" ? "pause_ms" : "cost_ms";
    const best = Math.min(...tuning.map.map((setting) => setting.predicted[key]));
    /** @type {[number, string, string][]} */
    const bands = [
        [1.1, "within 10% of the best", "#1b7a4b"],
        [1.5, "up to 1.5 times the best", "#7cc08a"],
        [2, "2 times", "#e9dc86"],
        [4, "4 times", "#eea860"],
        [Infinity, "worse", "#cf5b4c"],
    ];
    /** @param {Setting} setting */
    const point = (setting) => ({
        x: setting.eden_bytes,
        y: setting.survivor_bytes,
        note: `${setting.flags || "defaults"}: predicted ${formatTime(setting.predicted?.[key])}`,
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

/** @param {Setting} trial */
function metricCell({ results = [] }, unit = "") {
    const values = results.filter(isKnown);
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return annotated(withUnit(mean, unit), plural(values.length, "run"));
}

/** @param {Tuning} tuning */
function trialsCard({ trials, pick, stored, metric, metric_unit: unit }) {
    // Without priced_pause_ms, a result has that figure under pause_ms, and no timed one.
    const hasTimedPauses = trials[0].measured?.priced_pause_ms !== undefined;
    /** @type {[string, keyof Counts, (value: Figure) => string][]} */
    const allColumns = [
        ["young collections", "young_collections", formatCount],
        ["full collections", "full_collections", formatExpectedCount],
        ["copied to To", "survived_bytes", formatBytes],
        ["promoted", "promoted_bytes", formatBytes],
        ["modelled cost", "cost_ms", formatTime],
        ["collector time", "collector_ms", formatTime],
        [hasTimedPauses ? "longest pause" : "modelled pause", "pause_ms", formatTime],
    ];
    const shown = stored ? "predicted" : "measured";
    const columns = allColumns.filter(([, key]) => trials.some((trial) => isKnown(trial[shown]?.[key])));
    const rows = trials.map((trial, i) => {
        const { flags, [shown]: counts, predicted, failure } = trial;
        return [
            element(
                "div",
                "",
                i === pick && element("b", "", "recommended: "),
                commandLine(flags || "defaults"),
            ),
            ...(counts === undefined
                ? [failure ?? (stored ? "no prediction" : "not run")]
                : [
                      ...(metric ? [metricCell(trial, unit)] : []),
                      ...columns.map(([, key, format]) =>
                          annotated(
                              format(counts[key]),
                              !stored && isKnown(predicted?.[key])
                                  ? `predicted ${format(predicted?.[key])}`
                                  : "",
                          ),
                      ),
                  ]),
        ];
    });
    return wideCard(
        card(
            stored ? "Predictions" : "Real runs",
            stored
                ? "Nothing was run: every figure is predicted from a stored recording."
                : "What each run gave, and under it what was predicted. A modelled time is the work that the run " +
                      "counted, priced at this program's own rates.",
            table(["flags", ...(metric ? ["metric"] : []), ...columns.map(([name]) => name)], rows),
            metric !== undefined &&
                note(
                    `${describeMetric(metric)} It is a mean${unit === undefined ? ", and in ms if it is a time" : ""}.`,
                ),
        ),
    );
}

/** @param {Tuning} tuning */
const tuningContents = (tuning) => [
    ...opening(tuning),
    copyable(`Recommended flags for ${tuning.vm === "java" ? "java" : "tenure run"}`, tuning.flags),
    cards(tuningMapCard(tuning), survivalCard(tuning.survival), trialsCard(tuning), sitesCard(tuning.sites)),
];
