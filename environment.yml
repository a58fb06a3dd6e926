# conda env create -f environment.yml && conda activate olslab && olslab start
name: olslab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - alembic>=1.13
  - anywidget>=0.9.18
  - charset-normalizer>=3.4
  - click>=8.2
  - filelock>=3.18
  - formulaic>=1.1
  - jinja2>=3.1.6
  - jupyterlab>=4.4
  - jupytext>=1.17
  - latex2mathml>=3.77
  - markdown-it-py>=3.0
  - matplotlib>=3.10
  - mdit-py-plugins>=0.4
  - narwhals>=2.0
  - numpy>=2.1.3
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pathvalidate>=3.2
  - pillow>=11.1
  - platformdirs>=4.3
  - psutil>=5.9.5
  - pyarrow>=20
  - pyyaml>=6.0.2
  - scikit-learn>=1.6.1
  - scipy>=1.15
  - sqlalchemy>=2.0.40
  - statsmodels>=0.14.6
  - threadpoolctl>=3.6
  - tomlkit>=0.13
  - tqdm>=4.67
  - traitlets>=5.7.1
  - pip
  - pip:
      # This also brings nbgrader, landlockpy and seccompy, which are taken from PyPI.
      - -e .
