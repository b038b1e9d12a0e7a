"""Reading, checking and editing `config.yaml`, the file that names the models."""
