"""What every stage uses: data, source positions, options, remarks, files and the cache."""
