"""Jobs for the worker that behave as a native library does on a bad file."""

import os
import re
import time

from brain_components.extraction.pdf import pdf_pages


def process_id():
    print("Libraries print.")
    yield os.getpid()


def hang():
    yield os.getpid()
    time.sleep(600)


def hang_holding_the_interpreter():
    yield os.getpid()
    re.match(r"(a+)+b", "a" * 100)


def lack_a_library():
    yield __import__("a_library_that_is_not_there")


def pdf_pages_with_faults(data, *options):
    if b"%crash" in data:
        os._exit(11)
    if b"%hang" in data:
        time.sleep(600)
    yield from pdf_pages(data, *options)
