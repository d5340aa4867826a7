/** The content security policy admits only the style sheets that bear this. */
export const styleNonce = document.querySelector<HTMLElement>("link[nonce]")?.nonce ?? "";
