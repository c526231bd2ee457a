"""A mirror of small simulated files for every URL of config/config.yaml.

Each file has its source's layout, and the traps that the source is known for.
"""

import pickle
import re
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from icimark.download.layout import path_of
from icimark.download.verify import digest_of
from icimark.gene_sets import write_gmt
from icimark.simulate import layouts, references, tcga
from icimark.simulate.demo import IN_WORDS, demo_simulation
from icimark.simulate.layouts import as_text, geo_folder, write_series, write_table, write_text
from icimark.simulate.tumours import biopsies, numbered
from icimark.sources import layout
from support import ROOT

CONFIG = (ROOT / "config" / "config.yaml").read_text(encoding="utf-8")
PANELS = ["IMPACT341", "IMPACT410", "IMPACT468"]
MSK_TYPES = {
    "SKCM": "Melanoma",
    "BLCA": "Bladder Cancer",
    "COAD": "Colorectal Cancer",
    "KIRC": "Renal Cell Carcinoma",
}


def responded(samples, yes, no):
    return samples["response"].map({"CR": yes, "PR": yes, "SD": no, "PD": no})


def vital_status(samples):
    return samples["os_event"].map({0: "Alive", 1: "Dead"})


class PapersMirror:
    """Writes the mirror. `truth` keeps what went into it, for tests to compare with."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.geo = path_of(layout.GEO, self.folder)
        self.simulation = demo_simulation()
        self.genes = self.simulation.genes
        self.truth = {}
        for write in (
            *(self._riaz, self._mgh, self._arrays, self._cho, self._hugo, self._liu, self._gide),
            *(self._van_allen, self._msk, self._tcga, self._gene_sets),
        ):
            write()

    def config(self):
        """The default config, with the hashes of these files in place of the real ones'."""
        config = yaml.safe_load(CONFIG)
        self._replace_hashes(config)
        return config

    def _replace_hashes(self, block):
        if isinstance(block, dict) and isinstance(block.get("sha256"), dict):
            study = block.get("cbioportal", "")
            block["sha256"] = {name: self._digest(study, name) for name in block["sha256"]}
        elif isinstance(block, dict) and "sha256" in block:
            block["sha256"] = digest_of(path_of(block["location"], self.folder))
        for inner in block.values() if isinstance(block, dict) else block:
            if isinstance(inner, dict | list):
                self._replace_hashes(inner)

    def _digest(self, study, name):
        if (study, name) in self.truth:
            return self.truth[study, name]
        paths = list(self.folder.rglob(name))
        [path] = [path for path in paths if len(paths) == 1 or path.parent.name == study]
        return digest_of(path)

    def _named(self, name):
        """The place of the file whose URL the config spells out."""
        return path_of(re.search(rf"https://\S+/{re.escape(name)}", CONFIG)[0], self.folder)

    def _supplement(self, name):
        path = geo_folder(self.geo, name.split("_")[0]) / "suppl" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _study(self, name):
        return path_of(layout.DATAHUB, self.folder) / "public" / name

    def _riaz(self):
        patients = self.simulation.patients(numbered("Pt", 60))
        samples = biopsies(patients, on_treatment=30)
        samples = pd.concat([samples, samples.loc[["Pt9_On"]]])  # two biopsies on treatment
        samples.index = [f"{name}_AD{i:06}-5" for i, name in enumerate(samples.index)]
        response = samples["response"].replace({"CR": "PRCR", "PR": "PRCR"})
        facts = {
            "visit (pre or on treatment)": samples["timepoint"].str.title(),
            "response": response.mask(samples["patient"] == "Pt60", "UNK"),
            "tissue": "melanoma",
        }
        write_series(self.geo, "GSE91061", pd.DataFrame(facts))
        fpkm = self.simulation.fpkm(samples)
        path = self._supplement("GSE91061_BMS038109Sample.hg19KnownGene.fpkm.csv.gz")
        write_table(path, fpkm.set_axis(self.genes["entrez"]), "")
        survival = {
            "Sample": patients.index + "_pre",
            "SampleType": "pre",
            "BOR": patients["response"],
            "PFS_SOR": 1 - patients["pfs_event"],  # 1 means censored
            "OS_SOR": 1 - patients["os_event"],
            "OS": patients["os_days"],
            "PFS": patients["pfs_days"],
        }
        write_table(self._named("bms038_clinical_data.csv"), pd.DataFrame(survival), "PatientID")
        clinical = {
            "Response": patients["response"],
            "Dead/Alive\n(Dead = True)": patients["os_event"] == 1,
            "type": "SKCM",
            "SAMPLE_ID": patients.index,
            "vital_status": vital_status(patients),
            "survival": patients["os_days"] / 7,
        }
        write_table(self._named("riaz_clin.csv"), pd.DataFrame(clinical), "Patient")
        self._matrix("riaz_mut.csv", self.simulation.mutations(patients))
        self.truth |= {"riaz": patients, "GSE91061": fpkm}

    def _matrix(self, name, mutations):
        """The authors' matrices say TRUE and FALSE, and Excel made dates of some symbols."""
        dates = pd.DataFrame(True, mutations.index, ["Mar1", "Sep12"])
        table = pd.concat([dates, mutations], axis=1).map({True: "TRUE", False: "FALSE"}.get)
        write_table(self._named(name), table, "sample_id")

    def _mgh(self):
        patients = self.simulation.patients(numbered("", 16))
        samples = biopsies(patients, on_treatment=16)
        state = samples["timepoint"].str.upper() + " immune checkpoint blockade therapy"
        state["1_Pre"] += " (On dabrafenib+trametinib)"
        facts = pd.DataFrame({"patient id": samples["patient"], "treatment state": state})
        response = responded(samples, "R", "NR")
        counts = self.simulation.counts(samples)

        first = samples.index[samples["patient"].astype(int) <= 10]
        known = facts.assign(response=response, antibody="anti-PD-1").loc[first]
        write_series(self.geo, "GSE115821", known.set_axis(first + ".bam"))
        places = {"Chr": "chr1;chr1", "Start": "100;900", "End": "500;2000", "Strand": "+;+"}
        table = pd.DataFrame({**places, "Length": 2000}, counts.index)
        table = table.join(counts[first].add_suffix(".bam"))
        repeated = table.head(2).assign(**dict.fromkeys(first + ".bam", 0))
        text = as_text(pd.concat([table, repeated]), "Geneid", ",")
        write_text(self._supplement("GSE115821_MGH_counts.csv.gz"), "\ufeff" + text)

        second = samples.index[samples["patient"].astype(int) >= 9]  # two patients are in both
        known = facts.assign(**{"response (immune checkpoint blockade therapy)": response})
        titles = "MGH" + second.str.replace("_", "-")
        write_series(self.geo, "GSE168204", known.loc[second].set_axis(titles))
        table = counts[second].rename(columns="MGH{}_bam".format)
        left = table.iloc[:, :-1].rename_axis("Gene").reset_index().assign(**{"": ""})
        right = table.iloc[::-1, -1:].rename_axis("gene").reset_index()
        write_table(self._supplement("GSE168204_MGH_counts.csv.gz"), left.join(right))
        self.truth |= {"GSE115821": counts[first], "GSE168204": counts[second[-1]]}

    def _arrays(self):
        samples = self.simulation.patients(numbered("Lund", 57))
        samples.loc["Lund1", "os_days"] = 10  # under the paper's month of follow-up
        intensities = self.simulation.intensities(samples)
        values, probes = layouts.on_probes(intensities, self.genes)
        facts = {
            "os (days)": samples["os_days"],
            "event (0=alive, 1=dead)": samples["os_event"],
            "sex": samples["sex"].str.title(),
            "age at primary diagnosis": samples["age"],
        }
        write_series(self.geo, "GSE22153", pd.DataFrame(facts), "GPL6102", values)
        layouts.write_annotation(self.geo, "GPL6102", probes)
        self.truth["GSE22153"] = intensities

        samples = self.simulation.patients(numbered("RCC-", 11))
        values, probes = layouts.on_probes(self.simulation.intensities(samples), self.genes)
        key = "response to anti-pd-1 (nivolumab) immunotherapy (response or no-response)"
        facts = responded(samples, "response", "no_response").to_frame(key)
        probes.columns = ["Symbol", "Entrez_Gene_ID"]  # this platform has no annotation file
        write_series(self.geo, "GSE67501", facts, "GPL14951", values, probes)

    def _cho(self):
        samples = self.simulation.patients([f"Dis_{i:02}" for i in range(1, 17)])
        facts = responded(samples, "responder", "non-responder").to_frame("patient response")
        write_series(self.geo, "GSE126044", facts.set_axis("RNA-seq_" + samples.index))
        write_table(
            self._supplement("GSE126044_counts.txt.gz"), self.simulation.counts(samples), ""
        )

    def _hugo(self):
        patients = self.simulation.patients(numbered("Pt", 38)).query("response != 'SD'")
        twice = patients.index[0]
        samples = pd.concat(
            [patients.head(1).rename("{}A".format), patients.rename({twice: f"{twice}B"})]
        )
        treated = np.arange(len(samples)) == 5
        facts = {
            "patient id": samples["patient"],
            "anti-pd-1 response": samples["response"].map(IN_WORDS),
            "biopsy time": np.where(treated, "on-treatment", "pre-treatment"),
            "overall survival (days)": samples["os_days"],
            "vital status": vital_status(samples),
            "gender": samples["sex"].str[0].str.upper(),
            "age (yrs)": samples["age"],
        }
        write_series(self.geo, "GSE78220", pd.DataFrame(facts))
        fpkm = self.simulation.fpkm(samples).rename_axis("Gene")
        fpkm.columns = samples.index + np.where(treated, ".OnTx", ".baseline")
        fpkm.to_excel(self._supplement("GSE78220_PatientFPKM.xlsx"), sheet_name="FPKM")

        clinical = {"Patient ID": patients.index, "Response": responded(patients, "R", "NR")}
        write_table(self._named("hugo_clin.csv"), pd.DataFrame(clinical), "sample_id")
        mutations = self.simulation.mutations(patients)
        mutations[self.simulation.planted.process[-1]] = False  # so the models need a refit
        mutated = mutations.loc[:, mutations.any()]
        write_table(self._named("hugo_mut.csv"), mutated.astype(int), "sample_id")
        self.truth["hugo"] = samples

    def _liu(self):
        patients = self.simulation.patients(numbered("Patient", 100))
        mixed = patients.index == patients.query("response == 'SD'").index[0]
        samples = patients.set_axis(numbered("Sample", 100))
        words = samples["response"].map(IN_WORDS).mask(mixed, "Mixed Response")
        study = self._study("mel_dfci_2019")
        layouts.write_clinical(study, samples, patient={"BR": words})
        tpm = self.simulation.tpm(samples.head(80)).rename({"VSIR": "C10orf54"})
        write_table(study / "data_mrna_seq_tpm.txt", tpm, "Hugo_Symbol")
        clinical = {
            "gender (Male=1, Female=0)": (patients["sex"] == "male").astype(int),
            "BR": patients["response"].mask(mixed, "MR"),
            "PFS": patients["pfs_days"],
            "OS": patients["os_days"],
            "Tx": "Pembrolizumab",
            "progressed": patients["pfs_event"],
            "dead": patients["os_event"],
            "type": "SKCM",
            "SAMPLE_ID": patients.index,
            "vital_status": vital_status(patients),
            "survival": patients["os_days"],
        }
        write_table(self._named("liu_clin.csv"), pd.DataFrame(clinical), "Patient")
        self._matrix("liu_mut_corrected_genes.csv", self.simulation.mutations(patients))

    def _gide(self):
        samples = biopsies(self.simulation.patients(numbered("PD1_", 40)), on_treatment=8)
        study = self._study("mel_iatlas_gide_2019")
        facts = {
            "RESPONSE": samples["response"].map(IN_WORDS),
            "SAMPLE_TREATMENT": samples["timepoint"].str.title(),
            "ICI_PATHWAY": "PD1",
        }
        layouts.write_clinical(study, samples, sample=facts)
        counts = self.simulation.counts(samples)
        logged = np.log2(counts / counts.quantile(0.75) * 1000 + 1)
        write_table(study / "data_mrna_seq_expression.txt", logged, "Hugo_Symbol")
        self.truth["gide_rna"] = counts

    def _van_allen(self):
        """This study is only in its tarball, as if the first host had lost it."""
        samples = self.simulation.patients(numbered("Pat", 50))
        study = self._study("skcm_dfci_2015")
        recist = samples["response"].mask(samples.index == "Pat1", "X")
        layouts.write_clinical(study, samples, patient={"DURABLE_CLINICAL_BENEFIT": recist})
        group = responded(samples, "response", "nonresponse")
        own_table = {
            "RECIST": recist,
            "group": group.mask(samples.index == "Pat2", "long-survival"),
            "dead": samples["os_event"],
            "": "",  # each line ends with a tab
        }
        write_text(self._named("CLIN.txt"), as_text(pd.DataFrame(own_table), "patient"))
        rpkm = self.simulation.fpkm(samples.head(30)).set_axis(self.genes["entrez"])
        write_table(study / "data_mrna_seq_rpkm.txt", rpkm, "Entrez_Gene_Id")
        mutations = self.simulation.mutations(samples)
        variants = self.simulation.variants(mutations)
        layouts.write_mutations(study, variants, pd.Series("WXS", samples.index))

        archive = self.folder / "datahub.assets.cbioportal.org" / f"{study.name}.tar.gz"
        archive.parent.mkdir()
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(study, study.name)
        self.truth |= {(study.name, path.name): digest_of(path) for path in study.iterdir()}
        self.truth["vanallen_wes"] = mutations
        shutil.rmtree(study)

    def _msk(self):
        patients = self.simulation.patients([f"P-{i:07}" for i in range(240)], list(MSK_TYPES))
        samples = patients.set_axis(patients.index + "-T01-IM5")
        panels = references.panels(self.simulation, PANELS)
        panel = references.in_turn(panels, samples)
        mutations = references.on_panels(self.simulation.mutations(samples), panel, panels)
        mutations.iloc[0] = False  # sequenced, with nothing found
        tmb = mutations.sum(axis=1) / 0.9

        study = self._study("tmb_mskcc_2018")
        facts = {
            "CANCER_TYPE": samples["cancer_type"].map(MSK_TYPES),
            "GENE_PANEL": panel,
            "TMB_NONSYNONYMOUS": tmb,
        }
        layouts.write_clinical(study, samples, patient={"DRUG_TYPE": "PD-1/PDL-1"}, sample=facts)
        layouts.write_mutations(study, self.simulation.variants(mutations, silent_rate=0), panel)
        layouts.write_panels(path_of(layout.DATAHUB, self.folder), panels)

        clinical = {
            "PATIENT_ID": samples["patient"],
            "SAMPLE_ID": samples.index,
            "CANCER_TYPE": facts["CANCER_TYPE"],
            "SAMPLE_TYPE": "Metastasis",
            "GENE_PANEL": panel,
            "AGE_AT_SEQ_REPORT": samples["age"],
            "type": samples["cancer_type"],
            "sex": samples["sex"].str.title(),
            "TMB_SCORE": tmb,
            "vital_status": vital_status(samples),
            "survival": samples["os_days"] // 30,
        }
        write_table(
            self._named("msk_tmb_clin.csv"), pd.DataFrame(clinical).reset_index(drop=True), ""
        )
        write_table(
            self._named("msk_tmb_mut.csv"), mutations[panels[PANELS[-1]]], "Tumor_Sample_Barcode"
        )
        self.truth["msk"] = samples

    def _tcga(self):
        tumours = tcga.tcga_tumours(self.simulation, "00", 200, ["SKCM", "UCEC", "STAD", "BLCA"])
        melanomas = tumours.query("cancer_type == 'SKCM'")
        hub = self.folder / "gdc-hub.s3.us-east-1.amazonaws.com" / "download"
        tcga.write_project(hub, "TCGA-SKCM", self.simulation, melanomas)
        hub = self.folder / "tcga-pancan-atlas-hub.s3.us-east-1.amazonaws.com" / "download"
        mutations = tcga.write_pan_cancer(hub, self.simulation, tumours)

        fractions = references.cell_fractions(self.simulation, tumours, mutations)
        normal = fractions.head(1).assign(SampleID="TCGA.00.0001.11A.11R.A000.07", Neutrophils=1.0)
        path = self._named("TCGA.Kallisto.fullIDs.cibersort.relative.tsv.gz")
        write_table(path, pd.concat([normal, fractions]))
        path = self._named("TCGA_WES_sigProfiler_SBS_signatures_in_samples.csv")
        write_table(path, references.signature_exposures(self.simulation, tumours))
        self.truth |= {"TCGA_SKCM": melanomas, "tcga_wes": mutations, "cibersort": fractions}

    def _gene_sets(self):
        sets = references.random_sets(self.simulation, "SIMULATED_PROCESS_{:03}", 40)
        for name in sorted(set(re.findall(r"\bGO_[A-Z_]{5,}\b", CONFIG))):
            sets[name] = [
                *self.simulation.planted.process,
                *sets[f"SIMULATED_PROCESS_{len(sets) - 39:03}"],
            ]
        path = self._named("GO_dict_intersection.pickle")
        path.parent.mkdir()
        path.write_bytes(pickle.dumps({**sets, "SIMULATED_EMPTY": []}))

        path = self._named("mmc3.xlsx")
        path.parent.mkdir(parents=True)
        markers = references.cell_types(self.simulation, 6)
        markers.loc[len(markers)] = ["C10orf54", "Simulated bystander 01", "Simulated"]
        with pd.ExcelWriter(path) as workbook:
            markers.to_excel(workbook, index=False)
            workbook.book.create_sheet("Sheet2")

        for name in ("enrichr.GO_Biological_Process_2021.gmt", "enrichr.KEGG_2016.gmt"):
            self._named(name).parent.mkdir(parents=True, exist_ok=True)
            write_gmt(
                references.terms(self.simulation, "Simulated term {:02}", 20), self._named(name)
            )
