// The story of a cycle in `span`: objects turn from white to grey to black, span by span.
/* exported markingStory */

const LARGEST_QUEUED_BYTES = 512; // as in gc/trace/greentea.c
const QUEUE_SHOWN = 7;
const MARK_COLOURS = { white: "#ffffff", grey: COLOURS.grey, black: COLOURS.ink, unused: COLOURS.paleOld };

/**
 * @typedef {object} Visit a span's stay in the queue, or one object's on the stack
 * @property {Thing[]} greys the representative first
 * @property {boolean} isSpan
 * @property {number} queuedAt a step
 * @property {number} hitAt
 * @property {number} scanned
 */

/**
 * Step 1 shades the roots, and step i + 2 makes visit i.
 * @param {Thing[]} roots @param {boolean} greenTea @param {(thing: Thing) => Region | undefined} regionOf
 */
function replayMarking(roots, greenTea, regionOf) {
    const [greyAt, blackAt] = [0, 1].map(() => /** @type {Map<Thing, number>} */ (new Map()));
    const [visits, queue, stack] = [0, 1, 2].map(() => /** @type {Visit[]} */ ([]));
    /** @type {Map<number, Visit>} */
    const waiting = new Map();

    /** @param {Thing} thing @param {number} step @param {Thing[]} [scanning] the greys of the span being visited */
    function shade(thing, step, scanning) {
        if (greyAt.has(thing)) {
            return;
        }
        greyAt.set(thing, step);
        const page = pageOf(thing.address);
        const isSpan = greenTea && thing.size <= LARGEST_QUEUED_BYTES;
        const queued = waiting.get(page);
        if (regionOf(thing)?.pointer_free) {
            blackAt.set(thing, step);
        } else if (scanning && page === pageOf(scanning[0].address)) {
            scanning.push(thing);
        } else if (queued) {
            queued.greys.push(thing);
            queued.hitAt = Math.min(queued.hitAt, step);
        } else {
            const visit = { greys: [thing], isSpan, queuedAt: step, hitAt: Infinity, scanned: 0 };
            (isSpan ? queue : stack).push(visit);
            if (isSpan) {
                waiting.set(page, visit);
            }
        }
    }

    roots.forEach((root) => shade(root, 1));
    for (let visit; (visit = stack.pop() ?? queue.shift()); ) {
        const step = visits.push(visit) + 1;
        const scanning = [...visit.greys];
        waiting.delete(pageOf(scanning[0].address));
        for (const thing of scanning) {
            blackAt.set(thing, step);
            thing.targets.forEach((target) => shade(target, step, visit.isSpan ? scanning : undefined));
        }
        visit.scanned = scanning.length;
    }
    return { visits, greyAt, blackAt };
}

/** @param {Visit} visit @param {number} waitingCount */
function describeVisit({ greys, isSpan, scanned }, waitingCount) {
    const waits = `${plural(waitingCount, "span")} now in the queue.`;
    if (!isSpan) {
        return (
            `A ${greys[0].type} of ${formatBytes(greys[0].size)} comes off the stack and is scanned on its own. ` +
            `It turns black, and the white objects that it refers to turn grey. ${waits}`
        );
    }
    return (
        `The oldest span leaves the queue. Its representative is a ${greys[0].type}. ` +
        (greys.length > 1
            ? `Its hit flag is set: ${plural(greys.length - 1, "more object")} turned grey here while it waited, and ` +
              "one visit scans them all, in address order."
            : "Its hit flag is clear, so there are no grey bits to read: the representative is the only grey object.") +
        ` With what they reach in the same span, ${plural(scanned, "object")} turned black. ${waits}`
    );
}

/** @param {Snapshot} snapshot @param {Thing[]} things @param {Thing[]} roots @returns {Story} */
function markingStory(snapshot, things, roots) {
    /** @type {Map<number, {region?: Region, things: Thing[]}>} */
    const pages = new Map(
        [...new Set(things.map((thing) => pageOf(thing.address)))]
            .sort((a, b) => a - b)
            .map((page) => [page, { things: [] }]),
    );
    things.forEach((thing) => pages.get(pageOf(thing.address))?.things.push(thing));
    for (const region of snapshot.regions) {
        for (let page = pageOf(region.start); page < pageOf(region.start + region.size_bytes); page++) {
            Object.assign(pages.get(page) ?? {}, { region });
        }
    }
    const { visits, greyAt, blackAt } = replayMarking(
        roots,
        snapshot.green_tea,
        (thing) => pages.get(pageOf(thing.address))?.region,
    );
    const lastStep = visits.length + 2;
    const columns = Math.ceil(Math.sqrt((pages.size * 830) / 290)) + 1;
    const tile = Math.min(830 / columns, 90);

    /**
     * @param {CanvasRenderingContext2D} pen @param {number} page @param {Visit | undefined} visit
     * @param {number} step @param {number} x @param {number} y @param {number} side
     */
    function drawPage(pen, page, visit, step, x, y, side) {
        const box = { x, y, width: side, height: side, rows: 16, bytes: PAGE_BYTES };
        pen.fillStyle = MARK_COLOURS.unused;
        pen.fillRect(x, y, side, side);
        for (const thing of pages.get(page)?.things ?? []) {
            const shade =
                (blackAt.get(thing) ?? Infinity) <= step
                    ? "black"
                    : (greyAt.get(thing) ?? Infinity) <= step
                      ? "grey"
                      : "white";
            const colour = visit?.isSpan && thing === visit.greys[0] ? COLOURS.from : MARK_COLOURS[shade];
            fillRange(pen, box, thing.address % PAGE_BYTES, thing.size, colour);
        }
        outline(pen, box, visit ? COLOURS.from : COLOURS.line, visit ? 2 : 0.5);
        if (visit && visit.hitAt <= step) {
            pen.fillStyle = COLOURS.alarm;
            pen.beginPath();
            pen.arc(x + side - 1, y + 1, Math.min(7, side / 6), 0, 2 * Math.PI);
            pen.fill();
        }
    }

    /** @param {CanvasRenderingContext2D} pen @param {number} step */
    function draw(pen, step) {
        const queue = visits.filter((visit, i) => visit.isSpan && visit.queuedAt <= step && i + 2 > step);
        const queued = new Map(queue.map((visit) => [pageOf(visit.greys[0].address), visit]));
        const current = visits[step - 2];
        label(pen, `The ${plural(pages.size, "page")} that hold live objects`, 0, 14);
        [...pages.keys()].forEach((page, i) =>
            drawPage(
                pen,
                page,
                queued.get(page),
                step,
                2 + (i % columns) * tile,
                24 + Math.floor(i / columns) * tile,
                tile * 0.86,
            ),
        );
        label(pen, snapshot.green_tea ? "The queue of spans, oldest first" : "", 0, 340);
        [...queued]
            .slice(0, QUEUE_SHOWN)
            .forEach(([page, visit], i) => drawPage(pen, page, visit, step, 2 + 118 * i, 352, 104));
        if (current) {
            label(pen, "This step's span, as the visit found it", 858, 14);
            drawPage(pen, pageOf(current.greys[0].address), current, step - 1, 860, 24, 280);
            return describeVisit(current, queue.length);
        }
        if (step === 0) {
            return (
                "Every object starts white: not yet seen. Grey will mean seen but not scanned, and black done. " +
                "Nothing moves. Each span holds objects of one size."
            );
        }
        return step < lastStep
            ? "What the roots refer to turns grey; an object without references turns black at once. " +
                  (snapshot.green_tea
                      ? "The first grey object in a span joins the queue as its representative. Later ones only set the hit flag."
                      : "Grey objects wait on a stack.")
            : `Nothing is grey, so marking is done: ${plural(blackAt.size, "object")} in ${plural(visits.length, "visit")}. ` +
                  "Every slot that is not black is free, and is swept when the allocator next needs its span.";
    }

    return {
        introduction: snapshot.green_tea
            ? "Green Tea queues spans, not objects. While a span waits, more of its objects turn grey, and one trip to " +
              "memory then serves them all."
            : "Marking takes one grey object at a time, wherever it lies.",
        legend: [
            [MARK_COLOURS.white, "white"],
            [MARK_COLOURS.grey, "grey"],
            [MARK_COLOURS.black, "black"],
            [COLOURS.from, "representative, and its queued span"],
            [COLOURS.alarm, "hit flag"],
            [MARK_COLOURS.unused, "garbage or free"],
        ],
        height: 462,
        stepCount: lastStep + 1,
        draw,
    };
}
