// The addresses of the app's pages.

export const paths = {
  question: (id: string) => `/questions/${encodeURIComponent(id)}`,
  /** Leads to any question, answer or comment, in its thread. */
  post: (id: string) => `/posts/${encodeURIComponent(id)}`,
  /** The same without a look-up, where the question is known. */
  inThread: (questionId: string, id: string): string => `${paths.question(questionId)}#${id}`,
  history: (id: string): string => `${paths.post(id)}/history`,
  tag: (name: string) => `/tags/${encodeURIComponent(name)}`,
  user: (username: string) => `/users/${encodeURIComponent(username)}`,
  conversation: (user: { id: string }) => `/messages/with/${encodeURIComponent(user.id)}`,
  lifts: (username: string) => `/lifting/members/${encodeURIComponent(username)}`,
  barPath: (id: string) => `/lifting/bar-paths/${encodeURIComponent(id)}`,
  webhook: (id: string) => `/staff/webhooks/${encodeURIComponent(id)}`,
  signIn: (next: string) => `/account/sign-in?${new URLSearchParams({ next }).toString()}`,
  signUp: (next: string) => `/account/sign-up?${new URLSearchParams({ next }).toString()}`,
};
