//! Tests of whole models. Agreement with transformers is tested from Python.

mod folder;
mod loading;
mod vectors;
