import { render } from "preact";
import { App } from "./app";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/collections.css";
import "./styles/screens.css";

render(<App />, document.body);
