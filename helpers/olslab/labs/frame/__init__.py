"""What all labs share: the scene, and the two ways to show it, live and still."""
