# The paper's Table 3: coding by classifier, on its own descriptors.
#   snakemake --cores 2 --configfile config/sweeps/coding.yaml --config videos=PATH
name: coding
preset: paper
sweep:
  - name: k-means, bag of words + SVM
    dictionary: &k-means {method: k-means, iterations: 10}
    codes: {instances: clip}
    model: {classifier: svm}
  - name: k-means, MI-SVM
    dictionary: *k-means
    model: {classifier: svm}
  - name: k-means, MILES
    dictionary: *k-means
  - name: sparse coding, bag of words + SVM
    codes: {instances: clip}
    model: {classifier: svm}
  - name: sparse coding, MI-SVM
    model: {classifier: svm}
  - name: sparse coding, MILES
