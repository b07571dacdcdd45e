const BAD_COMPONENT = "bad-component";

/** Why a call failed. Unless it is `fatal`, the world is as it was and the next call works. */
export class TagalongError extends Error {
  override readonly name = "TagalongError";
  /** Stable and readable, such as `unknown-actor` or `overflow`. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }

  /** The module broke the contract, which one made by Tagalong's compiler does not. */
  get fatal(): boolean {
    return this.code === BAD_COMPONENT;
  }
}

export const badArgument = (message: string) => new TagalongError("bad-argument", message);

export const badComponent = (message: string) => new TagalongError(BAD_COMPONENT, message);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
