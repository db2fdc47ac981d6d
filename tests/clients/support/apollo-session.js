// The Apollo set-up, tied to the life of one test.

import { connect } from "../apollo.js";

export function connectForTest(t, options) {
  const { client, socket } = connect(options);
  t.after(async () => {
    client.stop();
    await socket.dispose();
  });

  /** wenda handles a socket's messages in order, so a reply proves that earlier ones are live. */
  const subscriptionsAreLive = () =>
    new Promise((complete, error) => {
      socket.subscribe({ query: "{ __typename }" }, { next() {}, complete, error });
    });
  return { client, socket, subscriptionsAreLive };
}
