"""The debugger that both runtimes report to. It knows neither language, nor the protocol."""
