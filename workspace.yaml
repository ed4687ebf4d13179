load_from:
  - python_module:
      module_name: nameatlas.pipelines.definitions
      location_name: nameatlas
