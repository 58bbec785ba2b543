/** Chart.js, which a script tag loads. */
declare const Chart: any;

/** One row of an operation's JSON. */
type Row = Record<string, any>;

/** An operation's JSON. Its further tables are arrays of rows too. */
interface Answer {
    rows: Row[];
    units: Record<string, string>;
    [table: string]: any;
}

interface Point {
    x: number;
    y: number | null;
    time: string;
}
