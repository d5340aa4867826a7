// The pieces that screens are laid out with.
import type { Signal } from "@preact/signals";
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  LoaderCircle,
  type LucideIcon,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { words } from "./format";
import type { Loading } from "./hooks";

/** Says why there is nothing to show, and what to do next. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon />
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Failure({ message }: { message: string }) {
  return (
    <p class="failure" role="alert">
      <CircleAlert />
      {message}
    </p>
  );
}

export function Loaded<T>({
  from,
  children,
}: {
  from: Loading<T>;
  children: (value: T) => ComponentChildren;
}) {
  if (from.error !== undefined) return <Failure message={from.error} />;
  if (from.value !== undefined) return <>{children(from.value)}</>;
  return (
    <div class="empty waiting">
      <LoaderCircle class="spin" aria-label="Loading" />
    </div>
  );
}

/** Names and values. Those with no value are left out. */
export function Facts({ of }: { of: Record<string, string | false | undefined> }) {
  return (
    <dl class="facts">
      {Object.entries(of).flatMap(([name, value]) =>
        value ? [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>] : [],
      )}
    </dl>
  );
}

const STATE_ICONS: Record<string, LucideIcon> = {
  SUCCEEDED: CircleCheck,
  FAILED: CircleAlert,
  RUNNING: LoaderCircle,
  PENDING: CircleDashed,
};

/** The state of a job, a run or a step. */
export function State({ state, isShort }: { state: string; isShort?: boolean }) {
  const Icon = STATE_ICONS[state] ?? CircleSlash;
  return (
    <span class="state" data-state={state} title={words(state)}>
      <Icon class={state === "RUNNING" ? "spin" : ""} />
      {!isShort && words(state)}
    </span>
  );
}

export function DataTable({
  columns,
  children,
}: {
  columns: string[];
  children: ComponentChildren;
}) {
  return (
    <table class="data">
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

interface SplitProps {
  direction: "row" | "column";
  /** The percentage that the first pane takes. */
  share: Signal<number>;
  children: [ComponentChildren, ComponentChildren];
}

/** Two panes, and a bar between them that can be dragged. With no second, the first takes all. */
export function Split({ direction, share, children }: SplitProps) {
  function drag(bar: HTMLElement, event: PointerEvent) {
    const box = bar.parentElement?.getBoundingClientRect();
    if (!box || !bar.hasPointerCapture(event.pointerId)) return;
    const part =
      direction === "row"
        ? (event.clientX - box.left) / box.width
        : (event.clientY - box.top) / box.height;
    share.value = Math.min(Math.max(100 * part, 12), 88);
  }
  return (
    <div class={`split ${direction}`}>
      <div class="pane" style={{ flex: children[1] ? `0 0 ${share.value}%` : 1 }}>
        {children[0]}
      </div>
      {children[1] && (
        <div
          role="separator"
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={(event) => drag(event.currentTarget, event)}
        />
      )}
      {children[1] && <div class="pane">{children[1]}</div>}
    </div>
  );
}
