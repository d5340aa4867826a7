// Bundles the console into the folder that is its argument.
import { argv } from "node:process";
import { build } from "esbuild";

await build({
  entryPoints: ["src/main.tsx", "src/index.html", "src/icon.svg"],
  outdir: argv[2],
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});
