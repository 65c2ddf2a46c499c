tasks.withType<Test> { systemProperty("warpbean.device", "jvm") }
