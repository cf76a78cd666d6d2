"""What a public function is written with."""
