// What tools/report/page.c puts in the page. docs/formats.md describes the fields.

declare const Chart: typeof import("chart.js").Chart;

type Spaces = { eden: number; survivor: number; old: number };
type Point = { x: number; y: number };
type Utilisation = { window_ms: number; minimum: number }[];
type Survival = { age_bytes: number; share: number }[];

interface Ages {
    bytes: number[];
    threshold: number;
    desired_bytes: number;
}

interface HeapMap {
    cell_bytes: number;
    kinds: string;
    fills: string;
    before?: { cell_bytes: number; young: string; old: string };
    size_classes: { slot_bytes: number; span_bytes: number; used_bytes: number }[];
}

interface Pause {
    id: number;
    kind: string;
    cause: string;
    time_ms: number;
    duration_ms: number;
    recording_ms?: number;
    used_before?: Spaces;
    used_after?: Spaces;
    capacity_before?: Spaces;
    capacity_after?: Spaces;
    allocated_bytes?: number;
    survived_bytes?: number;
    promoted_bytes?: number;
    promoted_by_overflow_bytes?: number;
    marked_bytes?: number;
    freed_by_counting_bytes?: number;
    freed_by_tracing_bytes?: number;
    cards_scanned?: number;
    ages?: Ages;
    map?: HeapMap;
}

type SizedPause = Pause & { used_before: Spaces; used_after: Spaces };

interface Cycle {
    marked_bytes: number;
    single_visits: number;
    sparse_visits: number;
    dense_visits: number;
    sparse_objects: number;
    dense_objects: number;
    lone_objects: number;
}

interface Site {
    type: string;
    place: string;
    frames: string[];
    allocated_bytes: number;
    survived_bytes: number;
    promoted_bytes: number;
    marked_bytes: number;
    shares?: Record<string, number | null>;
}

interface LiveSite extends Site {
    /** At each survey. */
    live_bytes: number[];
    /** Only a site that keeps growing has these two. */
    growth_bytes?: number;
    path?: string[];
}

interface LiveSites {
    surveys: { time_ms: number; live_bytes: number }[];
    sites: LiveSite[];
    growing_count: number;
}

interface Region {
    space: string;
    start: number;
    size_bytes: number;
    used_bytes: number;
    slot_bytes: number;
    pointer_free: boolean;
}

// Address, size, type, age, address afterwards (0 if it died), and the objects that it refers to.
type ObjectRow = [number, number, number, number, number, number[]];

interface Traits {
    moves: boolean;
    generational: boolean;
    has_survivors: boolean;
    counts_references: boolean;
}

interface Snapshot {
    id: number;
    kind: string;
    green_tea: boolean;
    refusal?: string;
    regions: Region[];
    types: string[];
    roots: number[];
    own?: number[];
    objects: ObjectRow[];
    garbage?: ObjectRow[];
    own_garbage?: number;
    garbage_cut_short?: boolean;
    old?: number[];
    pinned?: number[];
    last_roots?: number[];
    referents?: [number, number][];
    logged?: [number, number, number][];
    counts_before?: number[];
    counts_after?: number[];
}

interface Run {
    name: string;
    collector: string;
    command: string;
    warnings: string[];
    traits: Traits;
    has_stalls: boolean;
    has_times: boolean;
    is_log: boolean;
    stats: Record<string, number | undefined> & { max_capacity?: Spaces };
    lost_ms: number | null;
    recording_ms: number;
    // The run in equal slices, and the share of each.
    losses: { paused: number; stalled: number }[];
    out_of_memory?: { time_ms: number; request_bytes?: number; detail?: string; advice?: string };
    out_of_memory_count: number;
    pause_count: number;
    pauses: Pause[];
    // Of a log that gives sizes only for whole cycles.
    sized_cycles: SizedPause[];
    utilisation: Utilisation;
    survival: Survival;
    sites: Site[];
    live: LiveSites;
    snapshot?: Snapshot;
    snapshot_pause?: Pause;
    snapshot_cycle?: Cycle;
}

interface Counts {
    young_collections: number;
    full_collections: number;
    survived_bytes: number;
    promoted_bytes: number;
    cost_ms: number;
    pause_ms: number;
    priced_pause_ms?: number;
    collector_ms?: number;
}

interface Setting {
    flags: string;
    heap_bytes: number;
    eden_bytes: number;
    survivor_bytes: number;
    predicted?: Counts;
    measured?: Counts;
    failure?: string;
    results?: (number | null)[];
}

type Metric = { pattern: string; better: string };

interface Tuning {
    format: "tenure-tune";
    command: string[];
    goal: string;
    vm: string;
    stored?: boolean;
    metric?: Metric;
    metric_unit?: string;
    verdict: string[];
    flags: string;
    pick: number;
    trials: Setting[];
    map: Required<Omit<Setting, "measured" | "failure" | "results">>[];
    survival: Survival;
    sites: Site[];
}

type Interval = { mean: number; low: number | null; high: number | null };

interface Cell {
    mode: string;
    heap_bytes: number;
    outcome: string;
    description?: string;
    wall_ms: Interval;
    cpu_ms: Interval;
    collector_ms: Interval | null;
    collector_ms_per_gib?: Interval | null;
    metric?: Interval | null;
    metric_unit?: string;
    stall_ms?: Interval | null;
    stall_max_ms?: number | null;
    lost_share?: number | null;
    program_ms?: Interval | null;
    pause_total_ms?: Interval | null;
    worst_thread_stall_ms?: Interval | null;
    collections: number;
    peak_rss_bytes: number;
    wall_overhead: number;
    pause_ms: Record<string, number | null>;
    utilisation: Utilisation;
}

type RunPart = "program_ms" | "pause_total_ms" | "worst_thread_stall_ms";
type Effects = Record<"difference" | "moving" | "generations" | "interaction", Interval>;
type Causes = { heap_bytes: number; rounds: number } & Record<"wall_ms" | RunPart, Effects>;

interface Comparison {
    format: "tenure-compare";
    command: string[];
    program: string;
    verdict: string[];
    metric?: Metric;
    work_varies?: boolean;
    judged_by?: "wall_ms" | "collector_ms_per_gib" | "metric";
    modes: { name: string }[];
    cells: Cell[];
    square?: Record<"neither" | "moving" | "generations" | "both", string>;
    causes?: Causes[];
}

type Item = (Run & { format: "run" }) | Tuning | Comparison;
