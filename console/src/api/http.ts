// Requests to the server that served this page.
import { signal } from "@preact/signals";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** True once the server has refused a request for want of its token. */
export const needsToken = signal(false);

export function signIn(token: string) {
  sessionStorage.setItem("token", token);
  location.reload();
}

/** A tag for URLs that encodes each value as one path segment or parameter. */
export function url(text: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(text, ...values.map(encodeURIComponent));
}

export async function send(method: string, target: string, body?: unknown): Promise<Response> {
  const token = sessionStorage.getItem("token");
  const response = await fetch(target, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, "The server does not answer. Is Dremlin still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) needsToken.value = true;
  const failure = (await response.json().catch(() => ({}))) as { error?: { message: string } };
  throw new ApiError(response.status, failure.error?.message ?? response.statusText);
}

export async function call<T>(method: string, target: string, body?: unknown): Promise<T> {
  return (await (await send(method, target, body)).json()) as T;
}

/** The entries called `member` on every page of a list. */
export async function listAll<T>(target: string, member: string): Promise<T[]> {
  const entries: T[] = [];
  const joint = target.includes("?") ? "&" : "?";
  let token = "";
  do {
    const page = await call<Record<string, unknown>>(
      "GET",
      target + joint + url`pageToken=${token}`,
    );
    entries.push(...((page[member] ?? []) as T[]));
    token = (page.nextPageToken ?? "") as string;
  } while (token);
  return entries;
}

/** Creates a resource, unless it is there already. */
export async function ensure(target: string, resource: object) {
  await send("POST", target, resource).catch((failure: unknown) => {
    if (!(failure instanceof ApiError && failure.status === 409)) throw failure;
  });
}

export const messageOf = (failure: unknown) =>
  failure instanceof Error ? failure.message : String(failure);
