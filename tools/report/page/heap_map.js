// The heap around each collection, for two runs side by side.
/* exported heapMapContents */

const MAP_WIDTH = 560;
const MAP_COLUMNS = 64;
const MAP_CELL = MAP_WIDTH / MAP_COLUMNS;
const MAP_TOP = 128;

/**
 * The spaces in a row, to scale, each filled as far as it is used.
 * @param {CanvasRenderingContext2D} pen @param {Run} run @param {Pause} pause @param {"before" | "after"} when
 */
function drawSpaces(pen, run, pause, when) {
    const [used, capacity] = [pause[`used_${when}`], pause[`capacity_${when}`]];
    const inTo = when === "after" && pause.kind === "Young";
    /** @type {[string, string, number, number][]} */
    const spaces = run.has_generations
        ? [
              ["Eden", COLOURS.eden, used.eden, capacity.eden],
              ["From", COLOURS.from, inTo ? 0 : used.survivor, capacity.survivor],
              ["To", COLOURS.to, inTo ? used.survivor : 0, capacity.survivor],
              ["old", COLOURS.old, used.old, capacity.old],
          ]
        : [["heap", COLOURS.old, used.old, Math.max(capacity.old, used.old)]];
    const scale =
        (MAP_WIDTH - 3 * spaces.length) /
        Math.max(
            1,
            spaces.reduce((sum, space) => sum + space[3], 0),
        );
    const top = when === "before" ? 18 : 74;
    label(
        pen,
        `${when}: ${spaces.map(([name, , bytes]) => `${name} ${formatBytes(bytes)}`).join(", ")}`,
        0,
        top - 5,
    );
    let left = 1;
    for (const [, colour, usedBytes, capacityBytes] of spaces) {
        pen.fillStyle = pen.strokeStyle = colour;
        pen.fillRect(left, top, usedBytes * scale, 28);
        pen.strokeRect(left, top, capacityBytes * scale, 28);
        left += capacityBytes * scale + 3;
    }
}

/** @param {CanvasRenderingContext2D} pen @param {Run} run @param {HeapMap} map @param {number} count */
function drawCells(pen, run, map, count) {
    /** @type {Record<string, string>} */
    const colours = { r: COLOURS.old, p: COLOURS.pointerFree, l: COLOURS.large };
    label(
        pen,
        `${run.has_generations ? "old" : "the heap"} afterwards, ${formatBytes(map.cell_bytes)} a square`,
        0,
        MAP_TOP - 5,
    );
    [...map.kinds.padEnd(count)].forEach((kind, i) => {
        pen.fillStyle = colours[kind] ?? COLOURS.free;
        pen.globalAlpha = kind in colours ? 0.2 + (0.8 * Number(map.fills[i])) / 9 : 1;
        pen.fillRect(
            (i % MAP_COLUMNS) * MAP_CELL,
            MAP_TOP + Math.floor(i / MAP_COLUMNS) * MAP_CELL,
            MAP_CELL - 1,
            MAP_CELL - 1,
        );
    });
    pen.globalAlpha = 1;
}

/** @param {Pause} pause */
function describePause(pause) {
    /** @type {[number | undefined, string][]} */
    const work = [
        [pause.survived_bytes, "copied to To"],
        [pause.promoted_bytes, "promoted"],
        [pause.promoted_by_overflow_bytes, "of that because To was full"],
        [pause.marked_bytes, "marked"],
        [Math.max(0, total(pause.used_before) - total(pause.used_after)), "freed"],
    ];
    const parts = work.filter(([bytes]) => bytes).map(([bytes, what]) => `${formatBytes(bytes)} ${what}`);
    const ages =
        pause.ages?.bytes.flatMap((bytes, age) => (bytes ? `${age}: ${formatBytes(bytes)}` : [])) ?? [];
    const waste = (pause.map?.size_classes ?? [])
        .map((c) => ({ slot: c.slot_bytes, bytes: c.span_bytes - c.used_bytes }))
        .sort((a, b) => b.bytes - a.bytes)
        .slice(0, 3)
        .map((c) => `${formatBytes(c.bytes)} in ${c.slot}-byte slots`);
    return (
        `Collection ${pause.id}, ${pause.kind}${pause.cause ? ` (${pause.cause})` : ""}, ` +
        `paused ${formatTime(pause.duration_ms)} at ${formatTime(pause.time_ms)}. ` +
        (parts.length > 0 ? `${parts.join(", ")}. ` : "") +
        (ages.length > 0 ? `Survivors by age, ${ages.join(", ")}. ` : "") +
        (waste.length > 0 ? `Most unused room: ${waste.join(", ")}.` : "")
    );
}

/** @param {Run} run @param {(allocatedBytes: number) => void} onStep */
function mapView(run, onStep) {
    const pauses = run.pauses.filter(
        (pause) => pause.kind !== "Sweep Termination" || run.pauses.length === 1,
    );
    const cellCount = Math.max(0, ...pauses.map((pause) => pause.map?.kinds.length ?? 0));
    const { node, pen, clear } = picture(
        MAP_WIDTH,
        cellCount > 0 ? MAP_TOP + Math.ceil(cellCount / MAP_COLUMNS) * MAP_CELL : 106,
    );
    const caption = element("p", "caption");
    const steps = stepper(pauses.length, (step, byReader) => {
        const pause = pauses[step];
        clear();
        drawSpaces(pen, run, pause, "before");
        drawSpaces(pen, run, pause, "after");
        if (pause.map) {
            drawCells(pen, run, pause.map, cellCount);
        }
        caption.textContent = describePause(pause);
        if (byReader) {
            onStep(pause.allocated_bytes ?? 0);
        }
    });
    /** @param {number} allocatedBytes */
    function follow(allocatedBytes) {
        const gaps = pauses.map((pause) => Math.abs((pause.allocated_bytes ?? 0) - allocatedBytes));
        steps.go(gaps.indexOf(Math.min(...gaps)), false);
    }
    const key = legend([
        [COLOURS.old, "objects with references"],
        [COLOURS.pointerFree, "without"],
        [COLOURS.large, "large"],
        [COLOURS.free, "free"],
        [COLOURS.paleOld, "paler is emptier"],
    ]);
    return { nodes: [steps.node, node, ...(cellCount > 0 ? [key] : []), caption], follow };
}

/** @param {Run[]} runs each with a pause */
function heapMapContents(runs) {
    /** @type {ReturnType<typeof mapView>[]} */
    const views = [];
    const panels = runs.slice(0, 2).map((_, side) => {
        const choice = element("select", "", ...runs.map((run) => element("option", "", run.name)));
        const holder = element("div");
        function choose() {
            views[side] = mapView(runs[choice.selectedIndex], (bytes) => views[1 - side]?.follow(bytes));
            holder.replaceChildren(...views[side].nodes);
        }
        choice.ariaLabel = "Run";
        choice.selectedIndex = side;
        choice.onchange = choose;
        choose();
        const panel = element("div", "card", choice, holder);
        panel.style.maxWidth = "720px";
        return panel;
    });
    return [
        element(
            "p",
            "quiet",
            "Step through the collections." +
                (runs.length > 1 ? " The other run follows, to where it had allocated as much." : ""),
        ),
        cards(...panels),
    ];
}
