"""The checks of docs/rtl-verification.md; scripts/verify-rtl runs them."""
