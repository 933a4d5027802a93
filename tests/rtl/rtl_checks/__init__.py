"""The checks of docs/checking-rtl.md; scripts/verify-rtl runs them."""
