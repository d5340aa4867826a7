import { Camera, Eye, Layers, Link2, Table2, type LucideIcon } from "lucide-preact";

const ICONS: Record<string, LucideIcon> = {
  VIEW: Eye,
  MATERIALIZED_VIEW: Layers,
  EXTERNAL: Link2,
  SNAPSHOT: Camera,
};

export const tableIcon = (type: string) => ICONS[type] ?? Table2;
