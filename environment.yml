name: polynomial-regression
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget
  - ipykernel
  - ipywidgets<9
  - jupyterlab
  - matplotlib-base
  - numpy
  - pillow
  - python-dateutil
  # For the tests.
  - hypothesis
  - nbclient
  - nbval
  - pytest
  - pytest-xdist
  # pip adds the course itself, chardet and python-calamine. pyproject.toml has the lower bounds.
  - pip
  - pip:
      - -e .[test]
