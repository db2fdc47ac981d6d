import { errorCode, Refusal } from "../api/errors.ts";

/** For `catch`, on a call that relies on another service. The server does not say which one failed. */
export const explainOutage = (message: string) => (error: unknown) => {
  if (errorCode(error) !== "UNAVAILABLE") throw error;
  throw new Refusal([{ code: "CONFLICT", field: null, message }]);
};
