# %% [markdown] id="title"
# # 01. Shapes

# %% id="set-up"
from autograder import check, finish, hint

# %% [markdown] id="area"
# Return the area of a rectangle.


# %% answer="area"
def area(width, height):
    ### BEGIN SOLUTION
    return width * height
    ### END SOLUTION


# %%
check("area")

# %% [markdown] id="perimeter"
# Return the perimeter of a shape with these sides.


# %% answer="perimeter"
def perimeter(sides):
    ### BEGIN SOLUTION
    return sum(sides)
    ### END SOLUTION


# %%
check("perimeter")

# %% [markdown] id="angles" question="q_angles"
# **1.**

# %% answer="q_angles"
q_angles = 180

# %%
check("q_angles")

# %% tags=["skip-execution"] id="finish"
finish("01")
