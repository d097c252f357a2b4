// One recorded collection as a picture story. The objects, their references and where each ended up are
// recorded. The order of the steps is replayed here, as one collector thread would take them.
/* exported storyCard, PAGE_BYTES, STORY_WIDTH, pageOf, fillRange, outline, plural */

const PAGE_BYTES = 8192;
const STORY_WIDTH = 1150;

/**
 * @typedef {object} Thing a recorded object
 * @property {number} address
 * @property {number} size
 * @property {string} type
 * @property {number} age
 * @property {number} after its address afterwards; 0 if it died
 * @property {Thing[]} targets
 *
 * @typedef {{x: number, y: number, width: number, height: number, rows: number, bytes: number}} Box
 * memory, laid out in rows like text
 *
 * @typedef {object} Story
 * @property {string} introduction
 * @property {[string, string][]} legend
 * @property {number} height
 * @property {number} stepCount
 * @property {(pen: CanvasRenderingContext2D, step: number) => string} draw returns the caption
 */

/** @param {number} address */
const pageOf = (address) => Math.floor(address / PAGE_BYTES);

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {CanvasRenderingContext2D} pen @param {Box} box @param {string} colour */
function outline(pen, box, colour, lineWidth = 1) {
    pen.strokeStyle = colour;
    pen.lineWidth = lineWidth;
    pen.strokeRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);
}

/**
 * Paints a stretch of a box's memory, and returns the middle of its first row.
 * @param {CanvasRenderingContext2D} pen @param {Box} box @param {number} offset @param {number} size
 * @param {string} colour
 */
function fillRange(pen, box, offset, size, colour) {
    const scale = (box.width * box.rows) / box.bytes;
    const rowHeight = box.height / box.rows;
    const [start, end] = [offset * scale, Math.min(offset + size, box.bytes) * scale];
    const gap = rowHeight > 5 ? 1 : 0;
    const firstRow = Math.floor(start / box.width);
    pen.fillStyle = colour;
    for (let row = firstRow; row * box.width < end; row++) {
        const left = Math.max(start - row * box.width, 0);
        const width = Math.min(end - row * box.width, box.width) - left;
        pen.fillRect(
            box.x + left,
            box.y + row * rowHeight,
            Math.max(width > 3 ? width - gap : width, 0.6),
            rowHeight - gap,
        );
    }
    const middle = (start + Math.min(end, (firstRow + 1) * box.width)) / 2;
    return { x: box.x + middle - firstRow * box.width, y: box.y + (firstRow + 0.5) * rowHeight };
}

/** @param {Snapshot} snapshot */
function readThings(snapshot) {
    /** @type {Thing[]} */
    const things = snapshot.objects.map(([address, size, type, age, after]) => ({
        address,
        size,
        type: snapshot.types[type],
        age,
        after,
        targets: [],
    }));
    things.forEach((thing, i) => (thing.targets = snapshot.objects[i][5].map((target) => things[target])));
    return things;
}

/** @param {Run} run */
function storyCard({ snapshot, has_generations }) {
    if (snapshot === undefined || snapshot.refusal !== undefined) {
        return false;
    }
    const things = readThings(snapshot);
    const story = (has_generations ? copyingStory : markingStory)(
        snapshot,
        things,
        snapshot.roots.map((i) => things[i]),
    );
    const { node, pen, clear } = picture(STORY_WIDTH, story.height);
    const caption = element("p", "caption");
    const steps = stepper(story.stepCount, (step) => {
        clear();
        caption.textContent = story.draw(pen, step);
    });
    return wideCard(
        card(
            `Collection ${snapshot.id}, step by step`,
            story.introduction,
            steps.node,
            caption,
            node,
            legend(story.legend),
        ),
    );
}
