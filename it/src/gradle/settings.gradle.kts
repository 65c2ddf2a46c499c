rootProject.name = "demo"

include("library")
