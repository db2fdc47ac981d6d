const documents = import.meta.glob<string>("./examples/*.graphql", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** In the order of their file names. */
export const exampleTabs = Object.values(documents).map((query) => ({ query }));
