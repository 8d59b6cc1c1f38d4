def findings(brain, name):
    return [(check.status, check.detail) for check in brain.doctor() if check.name == name]


def test_a_healthy_brain_has_no_complaint(sample, ollama):
    assert {check.status for check in sample.doctor()} == {"ok"}


def test_a_missing_ollama_is_a_warning_with_the_remedy(brain):
    ((status, detail),) = findings(brain, "Ollama")
    assert status == "warning" and "ollama pull" in detail


def test_a_model_that_spills_to_the_cpu_is_pointed_out(brain, ollama):
    ollama.loaded = [{"name": "big:latest", "size": 1000, "size_vram": 600}]
    ((status, detail),) = findings(brain, "GPU")
    assert status == "warning" and "big:latest spills" in detail and "60%" in detail


def test_a_broken_graph_is_an_error_and_the_other_checks_still_run(brain):
    brain.pipelines.edit("ask").write_text("components: [", encoding="utf-8")
    assert findings(brain, "Graphs")[0][0] == "error"
    assert findings(brain, "Notion")[0][0] == "ok"
