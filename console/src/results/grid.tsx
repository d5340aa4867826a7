import {
  CellStyleModule,
  createGrid,
  InfiniteRowModelModule,
  themeQuartz,
  type ColDef,
  type GridOptions,
  type IHeaderParams,
} from "ag-grid-community";
import { Copy, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Cell, Field, Row } from "../api/resources";
import { attempt, report } from "../state/notices";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { styleNonce } from "../ui/nonce";
import { BLOCK_ROWS, cellAt, cellText, isNumber, jsonText, typeText, type RowSource } from "./rows";

const CHARACTER_PIXELS = 7.3;
const LONGEST_CELL = 300;

const theme = themeQuartz.withParams({
  browserColorScheme: "inherit",
  backgroundColor: "var(--surface)",
  foregroundColor: "var(--text)",
  accentColor: "var(--accent)",
  borderColor: "var(--line)",
  headerBackgroundColor: "var(--ground)",
  rowHoverColor: "var(--hover)",
  fontFamily: "inherit",
  dataFontSize: 12,
  cellHorizontalPadding: 10,
  wrapperBorder: false,
  wrapperBorderRadius: 0,
  columnBorder: true,
  headerColumnBorder: true,
  headerColumnResizeHandleColor: "transparent",
});

class NameAndType {
  private readonly element = document.createElement("div");

  init({ displayName, type }: IHeaderParams & { type: string }) {
    this.element.className = "column-header";
    this.element.append(
      displayName,
      Object.assign(document.createElement("small"), { textContent: type }),
    );
  }
  getGui() {
    return this.element;
  }
}

function columnOf(field: Field, index: number, sample: Row[]): ColDef<Row> {
  const text = (row: Row) => (cellText(field, cellAt(row, index)) ?? "null").slice(0, LONGEST_CELL);
  const longest = Math.max(
    field.name.length + 1,
    typeText(field).length,
    ...sample.map((row) => text(row).length),
  );
  return {
    colId: String(index),
    headerName: field.name,
    headerComponentParams: {
      innerHeaderComponent: NameAndType,
      innerHeaderComponentParams: { type: typeText(field) },
    },
    headerClass: isNumber(field) ? "number" : "",
    width: Math.min(Math.max(longest * CHARACTER_PIXELS + 26, 84), 420),
    valueGetter: ({ data }) => (data ? text(data) : ""),
    cellClassRules: {
      number: () => isNumber(field),
      null: ({ data }) => data !== undefined && cellAt(data, index) === null,
    },
  };
}

function optionsOf(source: RowSource, sample: Row[]): GridOptions<Row> {
  const rowNumbers: ColDef<Row> = {
    colId: "row",
    headerName: "",
    pinned: "left",
    resizable: false,
    cellClass: "number row-number",
    width: count(source.total).length * CHARACTER_PIXELS + 28,
    valueGetter: ({ node }) => count((node?.rowIndex ?? 0) + 1),
  };
  return {
    theme,
    styleNonce,
    rowHeight: 28,
    headerHeight: 42,
    animateRows: false,
    enableCellTextSelection: true,
    defaultColDef: { sortable: false, cellDataType: false, suppressMovable: true },
    columnDefs: [
      rowNumbers,
      ...source.fields.map((field, index) => columnOf(field, index, sample)),
    ],
    rowModelType: "infinite",
    cacheBlockSize: BLOCK_ROWS,
    maxBlocksInCache: 20,
    blockLoadDebounceMillis: 20,
    datasource: {
      getRows: (block) => {
        source.read(block.startRow, BLOCK_ROWS).then(
          (rows) => block.successCallback(rows, source.total),
          (failure: unknown) => {
            block.failCallback();
            report(failure);
          },
        );
      },
    },
  };
}

interface Inspected {
  field: Field;
  cell: Cell;
}

function Inspector({ field, cell, onClose }: Inspected & { onClose: () => void }) {
  const text =
    typeof cell === "string" ? (cellText(field, cell) ?? "") : jsonText(field, cell, "\n");
  return (
    <aside class="inspector" aria-label="Value">
      <header>
        <strong>{field.name}</strong>
        <Button
          look="icon"
          icon={Copy}
          label="Copy the value"
          onClick={attempt(async () => navigator.clipboard.writeText(text))}
        />
        <Button look="icon" icon={X} label="Close the value" onClick={onClose} />
      </header>
      <pre>{text}</pre>
    </aside>
  );
}

/** Fetches only the rows in view. A click on a nested or long value shows all of it. */
export function Grid({ source }: { source: RowSource }) {
  const parent = useRef<HTMLDivElement>(null);
  const [inspected, inspect] = useState<Inspected>();

  useEffect(() => {
    const onCellClicked: GridOptions<Row>["onCellClicked"] = ({ data, column }) => {
      const index = Number(column.getColId());
      const field = source.fields[index];
      if (!field || !data) return;
      const cell = cellAt(data, index);
      const isCut =
        typeof cell === "string"
          ? cell.length * CHARACTER_PIXELS > column.getActualWidth() || cell.includes("\n")
          : cell !== null;
      inspect((shown) => (shown || isCut ? { field, cell } : undefined));
    };
    const modules = [InfiniteRowModelModule, CellStyleModule];
    const grid = source
      .read(0, BLOCK_ROWS)
      .then(
        (sample) =>
          parent.current &&
          createGrid(parent.current, { ...optionsOf(source, sample), onCellClicked }, { modules }),
      );
    return () => void grid.then((it) => it?.destroy(), report);
  }, [source]);

  return (
    <div class="beside">
      <div ref={parent} class="grid" />
      {inspected && <Inspector {...inspected} onClose={() => inspect(undefined)} />}
    </div>
  );
}
