// Live bytes by site over time, and what holds the objects of the sites that keep growing.
/* exported liveSitesCard */

/** @param {LiveSite} site */
const growthOf = (site) =>
    element(
        "div",
        "growth",
        element(
            "p",
            "",
            element("b", "", `${site.type} from ${site.place} keeps growing`),
            `: by ${formatBytes(site.growth_bytes)} in the second half of the run, to ` +
                `${formatBytes(site.live_bytes[site.live_bytes.length - 1])}. One of them is held by:`,
        ),
        element("ol", "", ...(site.path ?? []).map((step) => element("li", "", element("code", "", step)))),
    );

/** @param {LiveSites} live @param {Axis} time */
function liveSitesCard({ surveys, sites, growing_count }, time) {
    if (sites.length === 0) {
        return false;
    }
    const growing = sites.filter((site) => site.growth_bytes);
    const drawn = sites.slice(0, PALETTE.length);
    /** @param {LiveSite} site @param {number} i */
    const line = (site, i) =>
        series(
            "",
            PALETTE[i],
            surveys.map(({ time_ms }, k) => ({
                x: time_ms,
                y: site.live_bytes[k],
                note: `${site.place} at ${formatTime(time_ms)}: ${formatBytes(site.live_bytes[k])}`,
            })),
            { borderWidth: site.growth_bytes ? 3 : 1.5, pointRadius: surveys.length < 3 ? 3 : 0 },
        );
    return wideCard(
        card(
            "Live bytes by site",
            "What the roots still reach of each site's objects, as estimated from samples. A leak climbs; a cache " +
                "that is full only wanders.",
            plot(time, { title: "alive", format: formatBytes }, drawn.map(line)),
            legend(drawn.map((site, i) => [PALETTE[i], `${site.place} ${site.type}`])),
            ...growing.map(growthOf),
            growing_count === 0 && note("No site keeps growing."),
            growing_count > growing.length &&
                note(`Those are the fastest of ${growing_count} sites that keep growing.`),
        ),
    );
}
