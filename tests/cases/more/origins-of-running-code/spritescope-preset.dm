// This project needs no hooks.
