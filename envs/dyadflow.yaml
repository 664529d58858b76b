# micromamba create --file envs/dyadflow.yaml     (or: conda env create --file envs/dyadflow.yaml)
# Activate it, and run snakemake in the checkout. `pip install .` adds the dyadflow command.
name: dyadflow
channels:
  - conda-forge
dependencies:
  - python =3.12
  - av >=17
  - filelock >=3.30
  - flask >=3.1
  - h5py >=3.12
  - highspy >=1.12
  - jinja2 >=3.1
  - loky >=3.5
  - matplotlib-base >=3.9
  - numba >=0.62
  - numpy >=2.1
  - openpyxl >=3.1
  - packaging >=24
  - pandas >=2.2
  - pillow >=11
  - pydantic >=2.11
  - pyyaml >=6
  - rich >=14
  - scikit-learn >=1.6
  - scipy >=1.17
  - pip
  - pip:
      # conda-forge has no Snakemake, and its OpenCV would bring Qt and libGL.
      - opencv-python-headless >=5
      - opencv-python-headless <5.1; sys_platform == 'darwin'  # later ones need a newer macOS
      - sleap-io >=0.9.5
      - snakemake[reports] >=9.27.0,<=9.27.2
      - snakemake-executor-plugin-cluster-generic >=1.0.9
      - snakemake-executor-plugin-slurm >=2.8
