// The rows of a sidebar's tree.
import { ChevronRight, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface BranchProps {
  label: string;
  icon?: LucideIcon;
  startsOpen?: boolean;
  /** Such as during a search. */
  isHeldOpen?: boolean;
  children: ComponentChildren;
}

/** With no icon, it is the heading of a section. */
export function Branch({
  label,
  icon: Icon,
  startsOpen = true,
  isHeldOpen,
  children,
}: BranchProps) {
  const [chosen, setOpen] = useState(startsOpen);
  const isOpen = chosen || isHeldOpen === true;
  return (
    <li class={Icon ? "" : "section"}>
      <button
        class="tree-row"
        aria-expanded={isOpen}
        title={label}
        onClick={() => setOpen(!chosen)}
      >
        <ChevronRight class="chevron" />
        {Icon && <Icon />}
        <span>{label}</span>
      </button>
      {isOpen && <ul>{children}</ul>}
    </li>
  );
}

interface LeafProps {
  label: string;
  icon: LucideIcon;
  onClick: () => void;
  isCurrent?: boolean;
  /** Shown at the end of the row. */
  children?: ComponentChildren;
}

export function Leaf({ label, icon: Icon, onClick, isCurrent, children }: LeafProps) {
  return (
    <li class="leaf" aria-current={isCurrent}>
      <button class="tree-row" title={label} onClick={onClick}>
        <Icon />
        <span>{label}</span>
      </button>
      {children}
    </li>
  );
}
