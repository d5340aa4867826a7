import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/http";
import { Button } from "./controls";
import { Failure } from "./panels";

interface Props {
  title: string;
  onClose: () => void;
  /** The dialog closes once `run` succeeds, and otherwise shows why it failed. */
  action?: { label: string; run: () => unknown; disabled?: boolean };
  isWide?: boolean;
  children: ComponentChildren;
}

/** A modal form. */
export function Dialog({ title, onClose, action, isWide, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState("");
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();

  async function submit(event: Event) {
    event.preventDefault();
    setBusy(true);
    try {
      await action?.run();
      close();
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  }

  return (
    <dialog
      ref={element}
      class={isWide ? "wide" : ""}
      aria-label={title}
      onClose={onClose}
      onCancel={(event) => {
        if (isBusy) event.preventDefault();
      }}
    >
      <form onSubmit={(event) => void submit(event)}>
        <h2>{title}</h2>
        {children}
        {error && <Failure message={error} />}
        <footer>
          <Button label={action ? "Cancel" : "Close"} onClick={close} disabled={isBusy} />
          {action && (
            <button class="button primary" disabled={isBusy || action.disabled}>
              {action.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
