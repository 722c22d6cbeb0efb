DESCRIBE SELECT * FROM read_json(
  {{ path | lit }}, records = true, sample_size = -1, hive_partitioning = false, compression = 'uncompressed',
  map_inference_threshold = -1, field_appearance_threshold = 0
)
