import dagre from "@dagrejs/dagre";
import type { ComponentChildren } from "preact";

export interface GraphNode {
  id: string;
  inputs: string[];
  content: ComponentChildren;
}

const NODE_HEIGHT = 52;

interface Point {
  x: number;
  y: number;
}

function layOut(nodes: GraphNode[], width: number) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: 28, nodesep: 20, marginx: 20, marginy: 20 });
  for (const { id } of nodes) graph.setNode(id, { width, height: NODE_HEIGHT });
  const edges = nodes.flatMap(({ id, inputs }) =>
    inputs.filter((input) => graph.hasNode(input)).map((input) => [input, id] as const),
  );
  for (const [from, to] of edges) graph.setEdge(from, to, {});
  dagre.layout(graph);
  const { width: totalWidth, height } = graph.graph() as { width: number; height: number };
  const centre = (id: string) => graph.node(id) as Point;
  const path = ([from, to]: readonly [string, string]) => {
    const bends = (graph.edge(from, to) as { points: Point[] }).points.slice(2, -2);
    const [start, end] = [centre(from), centre(to)];
    return curve([
      { ...start, x: start.x + width / 2 },
      ...bends,
      { ...end, x: end.x - width / 2 },
    ]);
  };
  return { size: { width: totalWidth, height }, centre, paths: edges.map(path) };
}

/** Passes each point level, and ends in an arrowhead. */
function curve(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    if (!last) return `M${x},${y}`;
    const middle = (last.x + x) / 2;
    return `C${middle},${last.y} ${middle},${y} ${x},${y}`;
  });
  return `${segments.join("")}m-5,-4l5,4l-5,4`;
}

/** Draws nodes from left to right, each after its inputs. */
export function Graph({ nodes, nodeWidth }: { nodes: GraphNode[]; nodeWidth: number }) {
  const { size, centre, paths } = layOut(nodes, nodeWidth);
  const box = ({ x, y }: Point) => ({
    left: `${x - nodeWidth / 2}px`,
    top: `${y - NODE_HEIGHT / 2}px`,
    width: `${nodeWidth}px`,
    height: `${NODE_HEIGHT}px`,
  });
  return (
    <div class="graph">
      <div>
        <svg {...size}>
          <path d={paths.join("")} />
        </svg>
        {nodes.map(({ id, content }) => (
          <div key={id} class="node" style={box(centre(id))}>
            {content}
          </div>
        ))}
      </div>
    </div>
  );
}
