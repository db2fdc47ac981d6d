/** While the module is off, the server's schema has none of its fields. */
export const isLiftingOn = document.querySelector("meta[name=wenda-lifting][content=on]") !== null;
